package io.governor.server;

import java.util.Hashtable;
import javax.naming.Context;
import javax.naming.Name;
import javax.naming.Reference;
import javax.naming.spi.ObjectFactory;

/**
 * Takes the place of a declared pool's factory, so that the pool is governed whenever it is made.
 */
public final class DeclaredPoolFactory implements ObjectFactory {
  /** The resource's attribute that holds its place in {@link ContainerView#declaredPools}. */
  static final String NUMBER = "governorPool";

  /** Tomcat calls this, under the application's class loader. */
  public DeclaredPoolFactory() {}

  @Override
  public Object getObjectInstance(
      Object reference, Name name, Context context, Hashtable<?, ?> environment) throws Exception {
    ClassLoader application = Thread.currentThread().getContextClassLoader();
    int number = Integer.parseInt((String) ((Reference) reference).get(NUMBER).getContent());
    DeclaredPool pool = ContainerView.above(application).declaredPools.get(number);
    return pool.govern(
        pool.newFactory(application).getObjectInstance(reference, name, context, environment));
  }
}
