package io.governor.runtime;

import io.governor.admin.Observed;
import io.governor.core.admission.Enforcement;
import io.governor.core.admission.Gauge;
import io.governor.core.conf.ConfStatus;
import io.governor.core.conf.Setting;
import io.governor.queue.QueueStatistics;
import io.governor.redis.Cluster;
import io.governor.redis.ClusterStatus;
import java.util.List;
import java.util.Optional;

/** A node as the admin port sees it. */
record NodeView(Node node, NodeState state) implements Observed {
  @Override
  public Enforcement enforcement() {
    return node.enforcement();
  }

  @Override
  public Setting conf() {
    return node.conf().whole();
  }

  @Override
  public ConfStatus confStatus() {
    return node.confStatus();
  }

  @Override
  public List<Gauge> gauges() {
    return node.fit().gauges();
  }

  @Override
  public boolean isReady() {
    return node.isReady();
  }

  @Override
  public List<Queue> queues() {
    return state.queues.statistics().entrySet().stream()
        .map(entry -> queue(entry.getKey(), entry.getValue()))
        .toList();
  }

  @Override
  public Optional<Redis> redis() {
    return Optional.ofNullable(state.cluster).map(NodeView::redis);
  }

  private static Queue queue(String name, QueueStatistics queue) {
    double oldestSeconds = (double) queue.oldestAge().toMillis() / 1e3;
    return new Queue(name, queue.depth(), oldestSeconds, queue.setAside());
  }

  private static Redis redis(Cluster cluster) {
    ClusterStatus status = cluster.status();
    return new Redis(
        status.redis(),
        status.connected(),
        status.nodesHeard(),
        status.nodes(),
        cluster.decidedAlone(),
        status.lastError());
  }
}
