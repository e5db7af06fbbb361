# Alert rules for Prometheus, which scrapes /metrics on the admin port. In prometheus.yml:
#
#   rule_files: [alerts.yml]

groups:
  - name: governor
    rules:
      - alert: GovernorOverloaded
        expr: |
          sum by (instance) (rate(governor_refusals_total{layer=~"bulkhead|degradation", mode="enforce"}[1m]))
            / sum by (instance) (rate(governor_offered_total[1m])) > 0.05
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} refuses over 5% of requests for want of capacity"

      - alert: GovernorClientsGiveUp
        expr: |
          sum by (instance) (rate(governor_abandoned_total[1m]))
            / sum by (instance) (rate(governor_offered_total[1m])) > 0.05
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "Over 5% of the requests to {{ $labels.instance }} are abandoned while they wait; /status tells for what"

      - alert: GovernorLimitRefusesMany
        expr: |
          sum by (instance, rule) (rate(governor_refusals_total{layer="limit", mode="enforce"}[5m]))
            / on (instance) group_left sum by (instance) (rate(governor_offered_total[5m])) > 0.2
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "Limit {{ $labels.rule }} refuses over 20% of requests: a flood, or a rate set too low"

      - alert: GovernorDatabaseDown
        expr: governor_pool_up == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot reach database {{ $labels.pool }}"

      - alert: GovernorRedisDown
        expr: governor_redis_connected == 0
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} cannot reach Redis: it keeps to its share of each shared limit, and any gated route answers 503"

      - alert: GovernorConfRejected
        expr: governor_conf_rejected == 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "The saved conf of {{ $labels.instance }} is not in force; /status tells why"

      - alert: GovernorQueueBehind
        expr: max by (queue) (governor_queue_oldest_seconds) > 300
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "The oldest item of queue {{ $labels.queue }} has been due for over five minutes"

      - alert: GovernorQueueItemsSetAside
        expr: max by (queue) (governor_queue_set_aside) > 0
        labels: { severity: warning }
        annotations:
          summary: "Items of queue {{ $labels.queue }} kept failing, and were set aside"
