package io.governor.core.pool;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;

/** Lets the lender of a connection know when it is closed. */
public final class Connections {
  private Connections() {}

  /** A connection that acts as the real one, and runs the two tasks around each close or abort. */
  public static Connection onClose(Connection real, Runnable before, Runnable after) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          String name = method.getName();
          if (name.equals("equals")) {
            return proxy == arguments[0];
          }
          boolean closes = name.equals("close") || name.equals("abort");
          if (closes) {
            before.run();
          }
          try {
            return method.invoke(real, arguments);
          } catch (InvocationTargetException e) {
            throw e.getTargetException();
          } finally {
            if (closes) {
              after.run();
            }
          }
        };
    return (Connection)
        Proxy.newProxyInstance(
            Connections.class.getClassLoader(), new Class<?>[] {Connection.class}, handler);
  }
}
