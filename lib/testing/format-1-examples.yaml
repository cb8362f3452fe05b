# Every example in the manual of release 0.1.
targets:
  billing: { kind: sql, secret: BILLING_URL }

capabilities:
  billing.waive_late_fee:
    target: billing
    description: Waive one invoice's late fee.
    summary: Waive the late fee on invoice {invoice_id}
    args: { invoice_id: integer, reason: string }
    table: invoices
    operation: update
    where: { id: { arg: invoice_id } }
    tenant_column: tenant_id
    set:
      late_fee_cents: { value: 0 }
      requested_by: { binding: principal }
      decision_note: { arg: reason }
    show: [status]
    max_rows: 1
    context:
      payments: SELECT paid_at, amount_cents FROM payments WHERE invoice_id = :invoice_id AND tenant_id = :tenant

sources:
  ledger:
    kind: sql
    target: billing
    conditions:
      invoice_open: SELECT status = 'open' FROM invoices WHERE id = :record_id
---
folders: # added to the defaults; the nearest folder wins
  reports/: direct
  memory/policies/: locked
---
targets:
  mailer:
    kind: http
    url: https://n8n.example.com/webhook/countersign
    secret: MAILER_SIGNING
    # The defaults:
    idempotent: false # true: it ignores a webhook-id that it has seen
    commit: auto # manual: wait for an execute call
    timeout: 30s # for the answer; at most 2m
    lease: 5m # for the result, after a bare 2xx
---
sources:
  payments: { kind: http, url: "https://checks.example.com", secret: CHECKS_SIGNING, timeout: 5s }
---
callbacks:
  - { prefix: "https://n8n.example.com/webhook-waiting/", secret: N8N_SIGNING }
---
webhooks:
  archive: { url: "https://hooks.example.com", secret: ARCHIVE_SIGNING, events: ["proposal.*"] } # default: all
---
slack: { secret: SLACK_WEBHOOK_URL }
---
groups:
  finance: [lead@example.com, cfo@example.com]

rules:
  - name: small-refunds
    target: stripe
    operation: refund
    when: action.amount_cents > 0 && action.amount_cents <= 2500
    outcome: allow
    reason: Small refunds are routine.
  - name: large-refunds
    target: stripe
    when: action.amount_cents > 50000
    outcome: escalate
    reason: Finance signs off above $500.
    risk: sensitive
    approvers: [finance]
    approvals: 2
    independent: true
    expires_in: 4h
    rechecks: [{ condition: charge_not_disputed, source: payments }]
---
rules:
  - name: goodwill
    target: shop
    operation: credit
    outcome: allow
    limit: { count: 3, sum: action.amount, max: 50, per: 1d }
---
default: deny

rules:
  - name: reads
    target: crm
    operation: [get_*, list_*]
    outcome: allow
  - name: mail
    target: mail
    outcome: require_approval
  - name: mail-needs-a-ticket
    target: mail
    when: "!evidence.exists(item, item.type == 'ticket')"
    outcome: needs_context
    reason: Cite the ticket that asks for this mail.
  - name: no-mail-to-competitors
    target: mail
    when: action.to.matches("(?i)@rival[.]example$")
    outcome: deny
---
# Agents propose engineering work, and approving it changes a small tracker. See README.md beside this file.
default: deny

targets:
  tracker: { kind: sql, secret: TRACKER_URL }

capabilities:
  memory_cleanup:
    target: tracker
    description: Delete memories that are wrong or out of date.
    args: { memory_ids_to_delete: "integer[]" }
    table: memories
    operation: delete
    where: { id: { arg: memory_ids_to_delete } }
    show: [text]
    commit: manual
    returns: { action: { value: deleted_memories }, count: { rows: count }, memory_ids: { each: id } }

  refactor:
    target: tracker
    description: Open a draft ticket for a refactoring, with its evidence.
    table: tickets
    operation: insert
    set:
      title: { binding: title }
      description: { binding: reason }
      type: { value: refactor }
      status: { value: draft }
      evidence: { binding: evidence }
      created_at: { binding: now }
    commit: manual
    returns: &ticket { action: { value: created_ticket }, ticket_id: { column: id }, ticket_title: { column: title } }

  test_gap:
    target: tracker
    description: Put a missing test in the backlog.
    table: tickets
    operation: insert
    set:
      title: { binding: title }
      description: { binding: reason }
      type: { value: test }
      status: { value: backlog }
      evidence: { binding: evidence }
      created_at: { binding: now }
    commit: manual
    returns: *ticket

  task:
    target: tracker
    description: Ask to research a task. Once it is approved and researched, it becomes a draft ticket.
    table: tickets
    operation: insert
    late_args: &researched { title: string, description: string, type: string }
    completion_tool: create_ticket_from_proposal
    set: &draft
      title: { arg: title }
      description: { arg: description }
      type: { arg: type }
      status: { value: draft }
      evidence: { binding: evidence }
      created_at: { binding: now }
    returns: *ticket

  skill_proposal:
    target: tracker
    description: Ask to research a new skill. Once it is approved and researched, it becomes a draft ticket.
    table: tickets
    operation: insert
    late_args: *researched
    completion_tool: create_ticket_from_proposal
    set: *draft
    returns: *ticket

  autonomous_task:
    target: tracker
    description: Ask to research a task that an agent can do alone. It then goes straight to the backlog.
    table: tickets
    operation: insert
    late_args: *researched
    completion_tool: create_ticket_from_proposal
    set:
      title: { arg: title }
      description: { arg: description }
      type: { arg: type }
      status: { value: backlog }
      evidence: { binding: evidence }
      created_at: { binding: now }
    returns: *ticket

rules:
  - name: people-decide
    target: tracker
    operation: [memory_cleanup, refactor, task, skill_proposal]
    outcome: require_approval
    reason: A person decides this kind of work.

  - name: routine-work
    target: tracker
    operation: [test_gap, autonomous_task]
    outcome: require_approval
    reason: A person or the reviewing agent decides this kind of work.
    approvers: ["role:editor", "agent:reviewer"]

  - name: withdrawals
    target: inbox
    outcome: require_approval
    reason: A person decides whether another proposal is dropped.

inbox: { commit: manual }
