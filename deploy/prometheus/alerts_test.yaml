# Run by promtool test rules. A series has one value a minute.
rule_files: [../helm/hookferry/files/alerts.yaml]
evaluation_interval: 1m

tests:
  - name: one installation's api dies, beside a healthy one
    interval: 1m
    input_series:
      - {series: 'up{job="hookferry", namespace="a", instance="api-a"}', values: 1x4 0x20}
      - {series: 'hookferry_backend_up{namespace="a", backend="kafka"}', values: 1x4 stale}
      - {series: 'up{job="hookferry", namespace="b", instance="api-b"}', values: 1x25}
      - {series: 'hookferry_backend_up{namespace="b", backend="kafka"}', values: 1x25}
      - {series: 'up{job="another"}', values: 0x25}
    alert_rule_test:
      - {eval_time: 9m, alertname: HookferryMetricsMissing}
      - {eval_time: 9m, alertname: HookferryProcessDown}
      - eval_time: 10m
        alertname: HookferryMetricsMissing
        exp_alerts:
          - exp_labels: {severity: critical, namespace: a}
            exp_annotations:
              summary: No api replica is scraped, so lag and outages go unseen.
              runbook_url: docs/runbooks.md#hookferrymetricsmissing
      - eval_time: 10m
        alertname: HookferryProcessDown
        exp_alerts:
          - exp_labels: {severity: warning, namespace: a, instance: api-a}
            exp_annotations:
              summary: api-a does not answer.
              runbook_url: docs/runbooks.md#hookferryprocessdown

  - name: nothing is scraped at all
    interval: 1m
    input_series: []
    alert_rule_test:
      - eval_time: 6m
        alertname: HookferryMetricsMissing
        exp_alerts:
          - exp_labels: {severity: critical, job: hookferry}
            exp_annotations:
              summary: No api replica is scraped, so lag and outages go unseen.
              runbook_url: docs/runbooks.md#hookferrymetricsmissing

  - name: one source's topic comes soon, and another's never
    interval: 1m
    input_series:
      - {series: 'hookferry_source_unreadable{topic="orders"}', values: 1x2 0x10}
      - {series: 'hookferry_source_unreadable{topic="invoices"}', values: 1x12}
    alert_rule_test:
      - {eval_time: 4m, alertname: HookferrySourceUnreadable}
      - eval_time: 6m
        alertname: HookferrySourceUnreadable
        exp_alerts:
          - exp_labels: {severity: critical, topic: invoices}
            exp_annotations:
              summary: The source invoices cannot be read.
              runbook_url: docs/runbooks.md#hookferrysourceunreadable

  - name: one source waits a moment for a new schema, and another for a registry that is down
    interval: 1m
    input_series:
      - {series: 'hookferry_source_waiting_for_registry{source="orders", instance="1"}', values: 0 1 0x10}
      - {series: 'hookferry_source_waiting_for_registry{source="invoices", instance="1"}', values: 0x11}
      - {series: 'hookferry_source_waiting_for_registry{source="invoices", instance="2"}', values: 0 1x5 0x4}
    alert_rule_test:
      - {eval_time: 2m, alertname: HookferrySourceWaitingForRegistry}
      - eval_time: 4m
        alertname: HookferrySourceWaitingForRegistry
        exp_alerts:
          - exp_labels: {severity: critical, source: invoices}
            exp_annotations:
              summary: The source invoices waits for the schema registry.
              runbook_url: docs/runbooks.md#hookferrysourcewaitingforregistry
      - {eval_time: 8m, alertname: HookferrySourceWaitingForRegistry}

  - name: one replica loses Redis, and later the other
    interval: 1m
    input_series:
      - {series: 'hookferry_backend_up{backend="redis", instance="1"}', values: 0x20}
      - {series: 'hookferry_backend_up{backend="redis", instance="2"}', values: 1x9 0x10}
    alert_rule_test:
      - {eval_time: 11m, alertname: HookferryBackendDown}
      - eval_time: 12m
        alertname: HookferryBackendDown
        exp_alerts:
          - exp_labels: {severity: critical, backend: redis}
            exp_annotations:
              summary: No api replica can reach redis.
              runbook_url: docs/runbooks.md#hookferrybackenddown

  - name: the senders restart, and later stay away
    interval: 1m
    input_series:
      - {series: 'hookferry_consumer_members{service="sender"}', values: 2 0 0 0 2x5 0x10}
    alert_rule_test:
      - {eval_time: 3m, alertname: HookferryNoConsumers}
      - eval_time: 13m
        alertname: HookferryNoConsumers
        exp_alerts:
          - exp_labels: {severity: critical, service: sender}
            exp_annotations:
              summary: No sender is running.
              runbook_url: docs/runbooks.md#hookferrynoconsumers

  - name: a burst passes, a lag stays, and at last nears the retention
    interval: 1m
    input_series:
      - {series: 'hookferry_consumer_lag_seconds{service="sender", instance="1"}', values: 0 300x3 0x4 600x9 300000x9}
      - {series: 'hookferry_consumer_lag_seconds{service="sender", instance="2"}', values: 0 300x3 0x4 600x9 300000x9}
      - {series: 'hookferry_consumer_lag_seconds{service="fanout"}', values: 100x30}
    alert_rule_test:
      - {eval_time: 4m, alertname: HookferryConsumerLagging}
      - eval_time: 15m
        alertname: HookferryConsumerLagging
        exp_alerts:
          - exp_labels: {severity: warning, service: sender}
            exp_annotations:
              summary: The sender is 10m 0s behind.
              runbook_url: docs/runbooks.md#hookferryconsumerlagging
      - {eval_time: 19m, alertname: HookferryLagNearsRetention}
      - eval_time: 25m
        alertname: HookferryLagNearsRetention
        exp_alerts:
          - exp_labels: {severity: critical, service: sender}
            exp_annotations:
              summary: Kafka may soon delete records that the sender has not read.
              runbook_url: docs/runbooks.md#hookferrylagnearsretention

  - name: the projector nears a short payload retention
    interval: 1m
    input_series:
      - {series: 'hookferry_consumer_lag_seconds{service="projector"}', values: 1500x9 2000x9}
      - {series: 'hookferry_consumer_lag_seconds{service="sender"}', values: 2000x19}
      - {series: hookferry_log_topic_retention_seconds, values: 3600x19}
    alert_rule_test:
      - {eval_time: 9m, alertname: HookferryLagNearsRetention}
      - eval_time: 16m
        alertname: HookferryLagNearsRetention
        exp_alerts:
          - exp_labels: {severity: critical, service: projector}
            exp_annotations:
              summary: Kafka may soon delete records that the projector has not read.
              runbook_url: docs/runbooks.md#hookferrylagnearsretention

  - name: records are lost while a consumer is down, while it runs, and as it starts
    interval: 1m
    input_series:
      - {series: 'hookferry_consumer_offsets_behind_retention{service="fanout"}', values: 0x9 40x9 0x80}
      - {series: 'hookferry_offsets_lost_total{service="sender"}', values: 0x9 7x90}
      - {series: 'hookferry_offsets_lost_total{service="projector"}', values: _x10 7x90}
    alert_rule_test:
      - {eval_time: 9m, alertname: HookferryRecordsLost}
      - eval_time: 12m
        alertname: HookferryRecordsLost
        exp_alerts:
          - exp_labels: {severity: critical, service: fanout}
            exp_annotations:
              summary: Kafka deleted records before the fanout read them.
              runbook_url: docs/runbooks.md#hookferryrecordslost
          - exp_labels: {severity: critical, service: sender}
            exp_annotations:
              summary: Kafka deleted records before the sender read them.
              runbook_url: docs/runbooks.md#hookferryrecordslost
          - exp_labels: {severity: critical, service: projector}
            exp_annotations:
              summary: Kafka deleted records before the projector read them.
              runbook_url: docs/runbooks.md#hookferryrecordslost
      - {eval_time: 80m, alertname: HookferryRecordsLost}

  - name: a gap in scraping does not bring an old loss back
    interval: 1m
    input_series:
      - {series: 'hookferry_offsets_lost_total{service="sender"}', values: 7x70 stale _x20 7x70}
    alert_rule_test:
      - {eval_time: 140m, alertname: HookferryRecordsLost}

  - name: a dead letter comes to a running fanout, and to a new one
    interval: 1m
    input_series:
      - {series: 'hookferry_dead_letters_total{namespace="a"}', values: 0x39 1x60}
      - {series: 'hookferry_dead_letters_total{namespace="b"}', values: _x40 1x60}
    alert_rule_test:
      - {eval_time: 39m, alertname: HookferryDeadLetters}
      - eval_time: 42m
        alertname: HookferryDeadLetters
        exp_alerts:
          - exp_labels: {severity: warning, namespace: a}
            exp_annotations:
              summary: Records could not be read as events.
              runbook_url: docs/runbooks.md#hookferrydeadletters
          - exp_labels: {severity: warning, namespace: b}
            exp_annotations:
              summary: Records could not be read as events.
              runbook_url: docs/runbooks.md#hookferrydeadletters
      - {eval_time: 75m, alertname: HookferryDeadLetters}

  - name: most attempts fail, which counts only with real traffic
    interval: 1m
    input_series:
      - {series: 'hookferry_attempts_total{namespace="broken", outcome="delivered"}', values: 0+100x20}
      - {series: 'hookferry_attempts_total{namespace="broken", outcome="retried"}', values: 0+200x20}
      - {series: 'hookferry_attempts_total{namespace="broken", outcome="failed"}', values: 0+100x20}
      - {series: 'hookferry_attempts_total{namespace="healthy", outcome="delivered"}', values: 0+300x20}
      - {series: 'hookferry_attempts_total{namespace="healthy", outcome="retried"}', values: 0+200x20}
      - {series: 'hookferry_attempts_total{namespace="quiet", outcome="retried"}', values: 0+10x20}
    alert_rule_test:
      - {eval_time: 4m, alertname: HookferryMostAttemptsFail}
      - eval_time: 15m
        alertname: HookferryMostAttemptsFail
        exp_alerts:
          - exp_labels: {severity: critical, namespace: broken}
            exp_annotations:
              summary: 75% of attempts fail.
              runbook_url: docs/runbooks.md#hookferrymostattemptsfail

  - name: endpoints are disabled now and then, and then in a wave
    interval: 1m
    input_series:
      - {series: 'hookferry_endpoint_disablings_total{instance="1"}', values: 0x9 3x9 11x20}
      - {series: 'hookferry_endpoint_disablings_total{instance="2"}', values: 0x19 8x20}
    alert_rule_test:
      - {eval_time: 19m, alertname: HookferryManyEndpointsDisabled}
      - eval_time: 21m
        alertname: HookferryManyEndpointsDisabled
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Over 10 endpoints were disabled within 15 minutes.
              runbook_url: docs/runbooks.md#hookferrymanyendpointsdisabled

  - name: a slow majority alerts, and a slow tail or the wait before a retry does not
    interval: 1m
    input_series:
      - {series: 'hookferry_delivery_latency_seconds_bucket{namespace="slow", attempt="first", le="1"}', values: 0+10x30}
      - {series: 'hookferry_delivery_latency_seconds_bucket{namespace="slow", attempt="first", le="60"}', values: 0+10x30}
      - {series: 'hookferry_delivery_latency_seconds_bucket{namespace="slow", attempt="first", le="+Inf"}', values: 0+100x30}
      - {series: 'hookferry_delivery_latency_seconds_bucket{namespace="tail", attempt="first", le="1"}', values: 0+70x30}
      - {series: 'hookferry_delivery_latency_seconds_bucket{namespace="tail", attempt="first", le="60"}', values: 0+70x30}
      - {series: 'hookferry_delivery_latency_seconds_bucket{namespace="tail", attempt="first", le="+Inf"}', values: 0+100x30}
      - {series: 'hookferry_delivery_latency_seconds_bucket{namespace="tail", attempt="retry", le="1"}', values: 0+0x30}
      - {series: 'hookferry_delivery_latency_seconds_bucket{namespace="tail", attempt="retry", le="60"}', values: 0+0x30}
      - {series: 'hookferry_delivery_latency_seconds_bucket{namespace="tail", attempt="retry", le="+Inf"}', values: 0+100x30}
    alert_rule_test:
      - {eval_time: 10m, alertname: HookferryDeliveriesSlow}
      - eval_time: 25m
        alertname: HookferryDeliveriesSlow
        exp_alerts:
          - exp_labels: {severity: warning, namespace: slow}
            exp_annotations:
              summary: Most first attempts arrive over 30 s after their event.
              runbook_url: docs/runbooks.md#hookferrydeliveriesslow

  - name: most retries are late
    interval: 1m
    input_series:
      - {series: 'hookferry_retry_lateness_seconds_bucket{namespace="slow", le="1"}', values: 0+10x30}
      - {series: 'hookferry_retry_lateness_seconds_bucket{namespace="slow", le="60"}', values: 0+10x30}
      - {series: 'hookferry_retry_lateness_seconds_bucket{namespace="slow", le="+Inf"}', values: 0+100x30}
      - {series: 'hookferry_retry_lateness_seconds_bucket{namespace="tail", le="1"}', values: 0+70x30}
      - {series: 'hookferry_retry_lateness_seconds_bucket{namespace="tail", le="60"}', values: 0+70x30}
      - {series: 'hookferry_retry_lateness_seconds_bucket{namespace="tail", le="+Inf"}', values: 0+100x30}
    alert_rule_test:
      - {eval_time: 10m, alertname: HookferryRetriesLate}
      - eval_time: 25m
        alertname: HookferryRetriesLate
        exp_alerts:
          - exp_labels: {severity: warning, namespace: slow}
            exp_annotations:
              summary: Most retries start over 30 s after they are due.
              runbook_url: docs/runbooks.md#hookferryretrieslate

  - name: one sender stays short of slots, and another has a burst
    interval: 1m
    input_series:
      - {series: 'hookferry_slot_usage_ratio{instance="1"}', values: 0.1x9 0.5x30}
      - {series: 'hookferry_slot_usage_ratio{instance="2"}', values: 0.1x19 0.75x7 0.1x12}
    alert_rule_test:
      - {eval_time: 20m, alertname: HookferrySenderShortOfSlots}
      - eval_time: 28m
        alertname: HookferrySenderShortOfSlots
        exp_alerts:
          - exp_labels: {severity: warning, instance: "1"}
            exp_annotations:
              summary: 1 uses 50% of its slots, and slow endpoints get only half.
              runbook_url: docs/runbooks.md#hookferrysendershortofslots

  - name: one sender has an outage of two seconds, and later one of twenty
    interval: 30s
    input_series:
      - {series: 'hookferry_network_outage_seconds_total{instance="1"}', values: 0x9 2x9 22x20}
      - {series: 'hookferry_network_outage_seconds_total{instance="2"}', values: 0x40}
    alert_rule_test:
      - {eval_time: 6m, alertname: HookferryNetworkOutage}
      - eval_time: 11m
        alertname: HookferryNetworkOutage
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: A sender cannot reach partners, and takes the fault to be ours.
              runbook_url: docs/runbooks.md#hookferrynetworkoutage
      - {eval_time: 15m, alertname: HookferryNetworkOutage}

  - name: a few endpoints are held, and later many
    interval: 1m
    input_series:
      - {series: 'hookferry_held_endpoints{instance="1", reason="endpoint_failing"}', values: 2x9 8x5}
      - {series: 'hookferry_held_endpoints{instance="2", reason="endpoint_failing"}', values: 1x9 7x5}
      - {series: 'hookferry_held_endpoints{instance="2", reason="network_outage"}', values: 50x15}
    alert_rule_test:
      - {eval_time: 9m, alertname: HookferryManyEndpointsHeld}
      - eval_time: 12m
        alertname: HookferryManyEndpointsHeld
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: 15 endpoints have begun to fail, and may be disabled when their grace periods end.
              runbook_url: docs/runbooks.md#hookferrymanyendpointsheld

  - name: a burst passes through overflow, and a later one stays for days
    interval: 1m
    input_series:
      - {series: hookferry_overflow_seconds, values: 0+60x9 1200x9 300000x10}
    alert_rule_test:
      - {eval_time: 9m, alertname: HookferryOverflowOld}
      - eval_time: 16m
        alertname: HookferryOverflowOld
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: A busy tenant's events have waited in the overflow topic for 20m 0s.
              runbook_url: docs/runbooks.md#hookferryoverflowold
      - {eval_time: 19m, alertname: HookferryLagNearsRetention}
      - eval_time: 26m
        alertname: HookferryLagNearsRetention
        exp_alerts:
          - exp_labels: {severity: critical, service: fanout}
            exp_annotations:
              summary: Kafka may soon delete records that the fanout has not read.
              runbook_url: docs/runbooks.md#hookferrylagnearsretention

  - name: the senders' backlogs add up
    interval: 1m
    input_series:
      - {series: 'hookferry_parked_deliveries{instance="1"}', values: 60000x80}
      - {series: 'hookferry_parked_deliveries{instance="2"}', values: 0x39 60000x40}
    alert_rule_test:
      - {eval_time: 39m, alertname: HookferryBacklogLarge}
      - eval_time: 70m
        alertname: HookferryBacklogLarge
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: 120k deliveries wait for slow, paused or held endpoints.
              runbook_url: docs/runbooks.md#hookferrybackloglarge

  - name: two api replicas report one queue, which adds to what is parked, and later expires
    interval: 1m
    input_series:
      - {series: 'hookferry_parked_deliveries{instance="1"}', values: 0x39 60000x40}
      - {series: 'hookferry_queued_deliveries{instance="2", queue="ordered"}', values: 60000x80}
      - {series: 'hookferry_queued_deliveries{instance="3", queue="ordered"}', values: 60000x80}
      - {series: 'hookferry_queued_deliveries_expired_total{instance="2"}', values: 0x59 5x20}
    alert_rule_test:
      - {eval_time: 39m, alertname: HookferryBacklogLarge}
      - {eval_time: 39m, alertname: HookferryDeliveriesExpire}
      - eval_time: 70m
        alertname: HookferryBacklogLarge
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: 120k deliveries wait for slow, paused or held endpoints.
              runbook_url: docs/runbooks.md#hookferrybackloglarge
      - eval_time: 70m
        alertname: HookferryDeliveriesExpire
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Deliveries failed because they waited too long for their endpoint.
              runbook_url: docs/runbooks.md#hookferrydeliveriesexpire

  - name: deliveries are skipped, and later some expire
    interval: 1m
    input_series:
      - {series: 'hookferry_withheld_deliveries_total{reason="endpoint_disabled"}', values: 0+50x20}
      - {series: 'hookferry_withheld_deliveries_total{reason="waited_too_long"}', values: 0x9 5x10}
    alert_rule_test:
      - {eval_time: 9m, alertname: HookferryDeliveriesExpire}
      - eval_time: 11m
        alertname: HookferryDeliveriesExpire
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Deliveries failed because they waited too long for their endpoint.
              runbook_url: docs/runbooks.md#hookferrydeliveriesexpire

  - name: retention waits for a backup, and later fails for good on one replica
    interval: 1m
    input_series:
      - {series: 'hookferry_maintenance_failing{instance="1", task="retention"}', values: 1x49 0x9 1x70}
      - {series: 'hookferry_maintenance_failing{instance="2", task="retention"}', values: 0x130}
      - {series: 'hookferry_maintenance_failing{instance="1", task="erasure"}', values: 0x130}
    alert_rule_test:
      - {eval_time: 49m, alertname: HookferryMaintenanceFailing}
      - {eval_time: 100m, alertname: HookferryMaintenanceFailing}
      - eval_time: 125m
        alertname: HookferryMaintenanceFailing
        exp_alerts:
          - exp_labels: {severity: warning, task: retention}
            exp_annotations:
              summary: The housekeeping task retention keeps failing.
              runbook_url: docs/runbooks.md#hookferrymaintenancefailing

  - name: endpoints wait in a network outage, and later two cannot be decrypted
    interval: 1m
    input_series:
      - {series: hookferry_network_outage, values: 1x19 0x20}
      - {series: 'hookferry_held_endpoints{reason="network_outage"}', values: 50x19 0x20}
      - {series: 'hookferry_held_endpoints{reason="endpoint_failing"}', values: 3x40}
      - {series: 'hookferry_held_endpoints{reason="internal_error"}', values: 0x24 2x15}
    alert_rule_test:
      - {eval_time: 19m, alertname: HookferryDeliveriesBlocked}
      - {eval_time: 32m, alertname: HookferryDeliveriesBlocked}
      - eval_time: 37m
        alertname: HookferryDeliveriesBlocked
        exp_alerts:
          - exp_labels: {severity: critical, reason: internal_error}
            exp_annotations:
              summary: A fault of ours holds back the deliveries of 2 endpoints.
              runbook_url: docs/runbooks.md#hookferrydeliveriesblocked
