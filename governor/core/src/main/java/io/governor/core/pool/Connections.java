package io.governor.core.pool;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Lets the lender of a connection know when it fails and when it is closed. Its statements and
 * metadata return the watched connection from {@code getConnection}. Result sets are not wrapped,
 * for speed.
 */
public final class Connections {
  private final Connection watched;
  private final BiConsumer<String, SQLException> onFailure;
  private final Runnable onClose;

  private Connections(
      Connection real, BiConsumer<String, SQLException> onFailure, Runnable onClose) {
    this.onFailure = onFailure;
    this.onClose = onClose;
    watched = (Connection) proxy(Connection.class, real);
  }

  /**
   * A connection that acts as the real one.
   *
   * @param onFailure is told the method's name and its exception before the caller is
   * @param onClose runs after each close or abort
   */
  public static Connection watch(
      Connection real, BiConsumer<String, SQLException> onFailure, Runnable onClose) {
    return new Connections(real, onFailure, onClose).watched;
  }

  private Object proxy(Class<?> type, Object real) {
    InvocationHandler handler =
        (proxy, method, arguments) ->
            method.getName().equals("equals")
                ? (Object) (proxy == arguments[0])
                : call(real, method, arguments);
    return Proxy.newProxyInstance(
        Connections.class.getClassLoader(), new Class<?>[] {type}, handler);
  }

  private @Nullable Object call(Object real, Method method, Object[] arguments) throws Throwable {
    try {
      Object result = method.invoke(real, arguments);
      Class<?> type = method.getReturnType();
      if (type == Connection.class) {
        return watched;
      }
      boolean leadsBack = Statement.class.isAssignableFrom(type) || type == DatabaseMetaData.class;
      return leadsBack && result != null ? proxy(type, result) : result;
    } catch (InvocationTargetException e) {
      if (e.getTargetException() instanceof SQLException failure) {
        onFailure.accept(method.getName(), failure);
      }
      throw e.getTargetException();
    } finally {
      if (method.getDeclaringClass() == Connection.class
          && (method.getName().equals("close") || method.getName().equals("abort"))) {
        onClose.run();
      }
    }
  }
}
