package io.governor.server;

import org.apache.catalina.loader.ParallelWebappClassLoader;

/**
 * An application's class loader. It takes Governor's API from the launcher even if the application
 * has a copy, as one with the drop-in filter does; else it could not cast what it is handed.
 */
public final class AppLoader extends ParallelWebappClassLoader {
  static {
    registerAsParallelCapable();
  }

  AppLoader(ClassLoader parent) {
    super(parent);
  }

  @Override
  protected boolean filter(String name, boolean isClassName) {
    return super.filter(name, isClassName) || (isClassName && ContainerView.isApi(name));
  }
}
