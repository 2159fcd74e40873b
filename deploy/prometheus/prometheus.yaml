# For docker-compose.yml.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yaml]

scrape_configs:
  - job_name: hookferry
    # Docker's DNS answers a service's name with the address of each replica.
    dns_sd_configs:
      - names: [api, fanout, sender, retrier, projector]
        type: A
        port: 9090
        refresh_interval: 10s
    relabel_configs:
      # The Prometheus Operator gives the service's name under this label, and the dashboard shows it.
      - source_labels: [__meta_dns_name]
        target_label: container
