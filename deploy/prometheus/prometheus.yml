global:
  scrape_interval: 10s
  evaluation_interval: 30s

rule_files: [alerts.yml]

# Compose answers a service's name with the address of each of its containers, so --scale needs no change here.
scrape_configs:
  - job_name: termstream
    dns_sd_configs:
      - { names: [vectorize, similarity, storylines, trends, alerts], type: A, port: 9464, refresh_interval: 10s }
      - { names: [gateway], type: A, port: 8080, refresh_interval: 10s }
    relabel_configs:
      - { source_labels: [__meta_dns_name], target_label: role }
