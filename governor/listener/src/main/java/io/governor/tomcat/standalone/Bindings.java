package io.governor.tomcat.standalone;

import java.util.HashMap;
import java.util.Map;
import javax.naming.Context;
import javax.naming.NamingException;
import org.apache.naming.ContextAccessController;
import org.jspecify.annotations.Nullable;

/** Changes to one of Tomcat's naming contexts, which can be taken back. */
@SuppressWarnings("BanJNDI") // Tomcat's context in memory, under names from its own files.
final class Bindings {
  private final Map<String, Object> replaced = new HashMap<>();
  private final Context context;
  private final String guardedAs;
  private final Object token;

  /** Tomcat guards a context under a name, and opens it for whoever has its owner's token. */
  Bindings(Context context, String guardedAs, Object token) {
    this.context = context;
    this.guardedAs = guardedAs;
    this.token = token;
  }

  /** Null also for a resource that cannot be made, which Tomcat has logged. */
  @Nullable Object find(String name) {
    try {
      return context.lookup(name);
    } catch (NamingException e) {
      return null;
    }
  }

  void replace(String name, Object value) {
    Object before = find(name);
    if (before != null) {
      replaced.putIfAbsent(name, before);
    }
    bind(name, value);
  }

  void restore() {
    replaced.forEach(this::bind);
  }

  private void bind(String name, Object value) {
    boolean wasWritable = ContextAccessController.isWritable(guardedAs);
    ContextAccessController.setWritable(guardedAs, token);
    try {
      for (int end = name.indexOf('/'); end > 0; end = name.indexOf('/', end + 1)) {
        if (find(name.substring(0, end)) == null) {
          context.createSubcontext(name.substring(0, end));
        }
      }
      context.rebind(name, value);
    } catch (NamingException e) {
      throw new IllegalStateException("Governor cannot bind " + name, e);
    } finally {
      if (!wasWritable) {
        ContextAccessController.setReadOnly(guardedAs);
      }
    }
  }
}
