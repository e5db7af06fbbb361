package io.governor.server;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/**
 * SIGTERM and SIGINT as a request to stop in good order. A shutdown hook would not do: the JVM runs
 * all hooks at once, so H2 and the log would close under the requests in flight, and the exit
 * status would be 143.
 */
final class StopSignal {
  private final CountDownLatch received = new CountDownLatch(1);

  /**
   * Takes the signals over. It uses reflection, since the compiler warns of any reference to {@code
   * sun.misc.Signal}.
   */
  StopSignal() {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
      MethodHandle countDown =
          MethodHandles.publicLookup()
              .bind(received, "countDown", MethodType.methodType(void.class));
      Object handler =
          MethodHandleProxies.asInterfaceInstance(
              handlerType, MethodHandles.dropArguments(countDown, 0, signal));
      for (String name : List.of("TERM", "INT")) {
        signal
            .getMethod("handle", signal, handlerType)
            .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
      }
    } catch (ReflectiveOperationException e) {
      throw new StartFailure(
          "cannot handle SIGTERM: the runtime needs the module jdk.unsupported, and no -Xrs", e);
    }
  }

  void await() throws InterruptedException {
    received.await();
  }
}
