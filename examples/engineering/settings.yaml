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
