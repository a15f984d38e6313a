groups:
  - name: termstream
    rules:
      - alert: TermstreamStageMissing
        expr: >-
          absent(termstream_ready{stage="vectorize"}) or absent(termstream_ready{stage="similarity"})
          or absent(termstream_ready{stage="storylines"})
          or absent(termstream_ready{stage="trends"}) or absent(termstream_ready{stage="alerts"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No {{ $labels.stage }} worker is running. Its last log line says why it stopped.

      - alert: TermstreamGatewayMissing
        expr: absent(termstream_event_subscribers)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No gateway is running. Its last log line says why it stopped.

      - alert: TermstreamWorkerNotReady
        expr: termstream_ready == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A {{ $labels.stage }} worker is waiting or recovering. Its /readyz gives the reason.

      - alert: TermstreamStalled
        expr: >-
          sum by (group) (min_over_time(termstream_lag[5m])) > 0
          and sum by (group) (rate(termstream_documents_total[5m]) + rate(termstream_dead_letters_total[5m])) == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.group }} has input waiting and commits nothing."

      - alert: TermstreamFallingBehind
        expr: >-
          max by (group) (termstream_latency_seconds) > 60
          and sum by (group) (deriv(termstream_lag[10m])) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.group }} is over a minute behind, and its lag is growing. Add workers or shards."

      - alert: TermstreamDeadLetters
        expr: >-
          sum(rate(termstream_dead_letters_total{stage="vectorize"}[10m]))
          > 0.01 * sum(rate(termstream_documents_total{stage="vectorize"}[10m]))
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Over 1% of records are dead letters. Read their reasons on the dashboard, fix the cause, and replay them.

      - alert: TermstreamTasksRestarting
        expr: sum by (group) (increase(termstream_restarts_total[15m])) > 20
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.group }} keeps dropping and reopening its work. Its log gives the cause."

      - alert: TermstreamVocabularyFull
        expr: max(delta(termstream_pruned_terms[1h])) > 0
        labels: { severity: info }
        annotations:
          summary: The vocabulary is at its cap, so the counts of the rarest terms are being dropped.

      - alert: TermstreamGatewayErrors
        expr: >-
          sum(rate(termstream_http_requests_total{status=~"5..|429"}[5m]))
          > 0.05 * sum(rate(termstream_http_requests_total[5m]))
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The gateway fails or turns away over 5% of requests.
