package io.governor.queue;

import java.util.List;

/**
 * Work that is done for several things at once.
 *
 * @param <T> what a batch is made of
 */
@FunctionalInterface
public interface BatchHandler<T> {
  /**
   * Returns once the work for the whole batch is done.
   *
   * @param batch never empty, oldest first
   * @throws Exception to fail the whole batch
   */
  void handle(List<T> batch) throws Exception;
}
