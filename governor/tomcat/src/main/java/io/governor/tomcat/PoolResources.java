package io.governor.tomcat;

import io.governor.core.pool.ConnectionSource;
import java.util.Optional;
import javax.sql.DataSource;
import org.apache.tomcat.util.descriptor.web.ContextResource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Which of Tomcat's {@code Resource} entries are governed as pools. The launcher and the listener
 * agree on this, and differ in how they get in front of a pool: the launcher must choose the class
 * loader that makes it, and the listener leaves that to Tomcat.
 */
public final class PoolResources {
  private static final Logger LOG = LoggerFactory.getLogger(PoolResources.class);

  private PoolResources() {}

  /** A {@code resource-ref} of web.xml has no attributes, and declares nothing. */
  public static boolean declaresPool(ContextResource resource) {
    return DataSource.class.getName().equals(resource.getType())
        && resource.getSingleton()
        && resource.listProperties().hasNext();
  }

  /** What a resource's factory has made, if it can be governed. If not, the log says so. */
  public static Optional<ConnectionSource> sourceOf(String jndiName, Object made) {
    Optional<ConnectionSource> source =
        made instanceof DataSource pool ? ConnectionSource.of(pool) : Optional.empty();
    if (source.isEmpty()) {
      LOG.info("The Resource {} tells of no largest size, so it is not governed", jndiName);
    }
    return source;
  }
}
