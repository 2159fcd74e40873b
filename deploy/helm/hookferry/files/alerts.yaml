# Every api replica reports the same gauges, hence max. Grouping by namespace keeps
# installations apart, and is harmless where there is no such label.
groups:
  - name: hookferry.health
    rules:
      - alert: HookferryMetricsMissing
        expr: |
          (max by (namespace) (up{job="hookferry"}) unless max by (namespace) (hookferry_backend_up))
          or absent(up{job="hookferry"})
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No api replica is scraped, so lag and outages go unseen.
          runbook_url: docs/runbooks.md#hookferrymetricsmissing

      - alert: HookferryProcessDown
        expr: max by (namespace, instance) (up{job="hookferry"}) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer."
          runbook_url: docs/runbooks.md#hookferryprocessdown

      - alert: HookferryBackendDown
        expr: max by (namespace, backend) (hookferry_backend_up) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "No api replica can reach {{ $labels.backend }}."
          runbook_url: docs/runbooks.md#hookferrybackenddown

      - alert: HookferryNoConsumers
        expr: max by (namespace, service) (hookferry_consumer_members) == 0
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "No {{ $labels.service }} is running."
          runbook_url: docs/runbooks.md#hookferrynoconsumers

      - alert: HookferrySourceUnreadable
        expr: max by (namespace, topic) (hookferry_source_unreadable) == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The source {{ $labels.topic }} cannot be read."
          runbook_url: docs/runbooks.md#hookferrysourceunreadable

      - alert: HookferrySourceWaitingForRegistry
        expr: max by (namespace, source) (hookferry_source_waiting_for_registry) == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "The source {{ $labels.source }} waits for the schema registry."
          runbook_url: docs/runbooks.md#hookferrysourcewaitingforregistry

      - alert: HookferryConsumerLagging
        expr: max by (namespace, service) (hookferry_consumer_lag_seconds) > 120
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.service }} is {{ $value | humanizeDuration }} behind."
          runbook_url: docs/runbooks.md#hookferryconsumerlagging

      # Topics keep records for 7 days or more; this leaves four to act in. A payload retention shortens the projector's.
      - alert: HookferryLagNearsRetention
        expr: |
          max by (namespace, service) (hookferry_consumer_lag_seconds) > 3 * 86400
          or label_replace(max by (namespace) (hookferry_overflow_seconds), "service", "fanout", "", "") > 3 * 86400
          or max by (namespace, service) (hookferry_consumer_lag_seconds{service="projector"})
            > on (namespace) group_left() min by (namespace) (hookferry_log_topic_retention_seconds) / 2
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Kafka may soon delete records that the {{ $labels.service }} has not read."
          runbook_url: docs/runbooks.md#hookferrylagnearsretention

      # A consumer finds a loss as it starts, so its counter may never be scraped at 0, and
      # increase would miss it. The last clause takes such a new series whole.
      - alert: HookferryRecordsLost
        expr: |
          max by (namespace, service) (hookferry_consumer_offsets_behind_retention) > 0
          or sum by (namespace, service) (increase(hookferry_offsets_lost_total[1h])) > 0
          or sum by (namespace, service) (
            hookferry_offsets_lost_total unless last_over_time(hookferry_offsets_lost_total[1d] offset 1h)
          ) > 0
        labels: {severity: critical}
        annotations:
          summary: "Kafka deleted records before the {{ $labels.service }} read them."
          runbook_url: docs/runbooks.md#hookferryrecordslost

      # A backup holds up retention while it runs, and most end within the hour.
      - alert: HookferryMaintenanceFailing
        expr: max by (namespace, task) (hookferry_maintenance_failing) == 1
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "The housekeeping task {{ $labels.task }} keeps failing."
          runbook_url: docs/runbooks.md#hookferrymaintenancefailing

  - name: hookferry.deliveries
    rules:
      - alert: HookferryDeadLetters
        expr: |
          sum by (namespace) (increase(hookferry_dead_letters_total[30m])) > 0
          or sum by (namespace) (
            hookferry_dead_letters_total unless last_over_time(hookferry_dead_letters_total[1d] offset 30m)
          ) > 0
        labels: {severity: warning}
        annotations:
          summary: Records could not be read as events.
          runbook_url: docs/runbooks.md#hookferrydeadletters

      # The counter shows an outage that falls between two scrapes. A moment can be chance.
      - alert: HookferryNetworkOutage
        expr: max by (namespace) (increase(hookferry_network_outage_seconds_total[3m])) > 5
        labels: {severity: critical}
        annotations:
          summary: A sender cannot reach partners, and takes the fault to be ours.
          runbook_url: docs/runbooks.md#hookferrynetworkoutage

      - alert: HookferryDeliveriesBlocked
        expr: |
          sum by (namespace, reason) (hookferry_held_endpoints{reason!="endpoint_failing"}) > 0
          unless on (namespace) max by (namespace) (hookferry_network_outage) == 1
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "A fault of ours holds back the deliveries of {{ $value }} endpoints."
          runbook_url: docs/runbooks.md#hookferrydeliveriesblocked

      - alert: HookferryManyEndpointsHeld
        expr: sum by (namespace) (hookferry_held_endpoints{reason="endpoint_failing"}) > 10
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} endpoints have begun to fail, and may be disabled when their grace periods end."
          runbook_url: docs/runbooks.md#hookferrymanyendpointsheld

      # Below one attempt a second, a single broken endpoint would be most of the traffic.
      - alert: HookferryMostAttemptsFail
        expr: |
          sum by (namespace) (rate(hookferry_attempts_total{outcome!="delivered"}[5m]))
            / sum by (namespace) (rate(hookferry_attempts_total[5m])) > 0.5
          and sum by (namespace) (rate(hookferry_attempts_total[5m])) > 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of attempts fail."
          runbook_url: docs/runbooks.md#hookferrymostattemptsfail

      - alert: HookferryManyEndpointsDisabled
        expr: sum by (namespace) (increase(hookferry_endpoint_disablings_total[15m])) > 10
        labels: {severity: critical}
        annotations:
          summary: Over 10 endpoints were disabled within 15 minutes.
          runbook_url: docs/runbooks.md#hookferrymanyendpointsdisabled

      # Medians, because one slow or paused endpoint owns the tail, and that is no fault of ours.
      - alert: HookferryDeliveriesSlow
        expr: |
          histogram_quantile(0.5,
            sum by (namespace, le) (rate(hookferry_delivery_latency_seconds_bucket{attempt="first"}[5m]))
          ) > 30
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Most first attempts arrive over 30 s after their event.
          runbook_url: docs/runbooks.md#hookferrydeliveriesslow

      - alert: HookferryRetriesLate
        expr: histogram_quantile(0.5, sum by (namespace, le) (rate(hookferry_retry_lateness_seconds_bucket[5m]))) > 30
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Most retries start over 30 s after they are due.
          runbook_url: docs/runbooks.md#hookferryretrieslate

      - alert: HookferrySenderShortOfSlots
        expr: avg_over_time(hookferry_slot_usage_ratio[5m]) > 0.45
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} uses {{ $value | humanizePercentage }} of its slots, and slow endpoints get only half."
          runbook_url: docs/runbooks.md#hookferrysendershortofslots

      - alert: HookferryOverflowOld
        expr: max by (namespace) (hookferry_overflow_seconds) > 900
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A busy tenant's events have waited in the overflow topic for {{ $value | humanizeDuration }}."
          runbook_url: docs/runbooks.md#hookferryoverflowold

      - alert: HookferryBacklogLarge
        expr: sum by (namespace) (hookferry_parked_deliveries or max by (namespace, queue) (hookferry_queued_deliveries)) > 100000
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanize }} deliveries wait for slow, paused or held endpoints."
          runbook_url: docs/runbooks.md#hookferrybackloglarge

      - alert: HookferryDeliveriesExpire
        expr: |
          sum by (namespace) (
            increase(hookferry_withheld_deliveries_total{reason="waited_too_long"}[30m]) or increase(hookferry_queued_deliveries_expired_total[30m])
          ) > 0
        labels: {severity: warning}
        annotations:
          summary: Deliveries failed because they waited too long for their endpoint.
          runbook_url: docs/runbooks.md#hookferrydeliveriesexpire
