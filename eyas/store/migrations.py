"""The schema, as an ordered list of steps. A released step never changes: add another."""

import sqlite3
from pathlib import Path

from eyas.store import files

MIGRATIONS = (
    """
    CREATE TABLE users (
        id TEXT PRIMARY KEY,
        username TEXT NOT NULL,
        username_key TEXT NOT NULL UNIQUE,
        password_hash TEXT NOT NULL,
        role TEXT NOT NULL,
        disabled INTEGER NOT NULL,
        folder_grants TEXT NOT NULL,
        created_at TEXT NOT NULL
    );
    CREATE TABLE credentials (
        digest BLOB PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        user_id TEXT NOT NULL REFERENCES users (id),
        kind TEXT NOT NULL,
        name TEXT NOT NULL,
        scopes TEXT NOT NULL,
        created_at TEXT NOT NULL,
        expires_at TEXT
    );
    CREATE TABLE secrets (name TEXT PRIMARY KEY, ciphertext BLOB NOT NULL, updated_at TEXT NOT NULL);
    CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE providers (id TEXT PRIMARY KEY, settings TEXT NOT NULL, models TEXT NOT NULL);
    CREATE TABLE conversations (
        id TEXT PRIMARY KEY,
        user_id TEXT NOT NULL REFERENCES users (id),
        project_id TEXT REFERENCES projects (id),
        parent_id TEXT REFERENCES conversations (id) ON DELETE CASCADE,
        lineage TEXT,
        agent_id TEXT,
        source_ids TEXT NOT NULL DEFAULT '[]',
        design_ids TEXT NOT NULL DEFAULT '[]',
        folders TEXT NOT NULL,
        title TEXT NOT NULL,
        archived INTEGER NOT NULL,
        binding TEXT NOT NULL,
        provider_id TEXT,
        model_id TEXT,
        picked INTEGER NOT NULL,
        effort TEXT,
        priority TEXT NOT NULL DEFAULT 'normal',
        voice TEXT NOT NULL DEFAULT 'auto',
        orchestration TEXT NOT NULL DEFAULT 'auto',
        god_mode INTEGER NOT NULL DEFAULT 0,
        race_confirmed INTEGER NOT NULL DEFAULT 0,
        has_raced INTEGER NOT NULL DEFAULT 0,
        stage_id TEXT,
        position TEXT NOT NULL DEFAULT 'f',
        due_date TEXT,
        assignees TEXT NOT NULL DEFAULT '[]',
        tags TEXT NOT NULL DEFAULT '[]',
        skills TEXT NOT NULL DEFAULT '{}',
        open_card TEXT,
        fill TEXT,
        run TEXT,
        head_id TEXT,
        last_seq INTEGER NOT NULL,
        created_at TEXT NOT NULL,
        updated_at TEXT NOT NULL
    );
    CREATE INDEX conversations_by_recency ON conversations (user_id, archived, updated_at, id);
    CREATE INDEX conversations_by_parent ON conversations (parent_id) WHERE parent_id IS NOT NULL;
    CREATE INDEX conversations_by_project ON conversations (project_id, archived, position, id);
    CREATE INDEX conversations_by_due_date ON conversations (due_date) WHERE due_date IS NOT NULL;
    CREATE INDEX conversations_with_cards ON conversations (id) WHERE open_card IS NOT NULL;
    CREATE TABLE messages (
        id TEXT PRIMARY KEY,
        conversation_id TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
        parent_id TEXT,
        seq INTEGER NOT NULL,
        role TEXT NOT NULL,
        author_id TEXT,
        state TEXT NOT NULL,
        created_at TEXT NOT NULL,
        request TEXT,
        meta TEXT,
        blocks TEXT NOT NULL,
        UNIQUE (conversation_id, seq)
    );
    CREATE INDEX unfinished_messages ON messages (conversation_id, seq) WHERE state != 'done';
    CREATE INDEX messages_by_parent ON messages (conversation_id, parent_id);
    CREATE TABLE routines (
        id TEXT PRIMARY KEY,
        user_id TEXT NOT NULL REFERENCES users (id),
        name TEXT NOT NULL,
        agent_id TEXT NOT NULL,
        prompt TEXT NOT NULL,
        project_id TEXT,
        effort TEXT,
        schedule TEXT NOT NULL,
        time_zone TEXT NOT NULL,
        paused INTEGER NOT NULL,
        next_at TEXT NOT NULL,
        planned_at TEXT NOT NULL,
        created_at TEXT NOT NULL
    );
    CREATE TABLE runs (
        id TEXT PRIMARY KEY,
        kind TEXT NOT NULL,
        user_id TEXT NOT NULL REFERENCES users (id),
        conversation_id TEXT REFERENCES conversations (id) ON DELETE CASCADE,
        routine_id TEXT,
        stage_id TEXT,
        origin_id TEXT NOT NULL,
        key TEXT UNIQUE,
        task TEXT NOT NULL,
        is_typed INTEGER NOT NULL,
        request TEXT NOT NULL,
        state TEXT NOT NULL,
        code TEXT,
        turn_id TEXT,
        retries INTEGER NOT NULL,
        resumes INTEGER NOT NULL,
        retry_at TEXT,
        created_at TEXT NOT NULL,
        ended_at TEXT
    );
    CREATE INDEX runs_by_conversation ON runs (conversation_id);
    CREATE INDEX runs_by_routine ON runs (routine_id) WHERE routine_id IS NOT NULL;
    CREATE INDEX runs_by_origin ON runs (origin_id);
    CREATE INDEX open_runs ON runs (conversation_id) WHERE ended_at IS NULL;
    CREATE TABLE send_keys (
        conversation_id TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
        key TEXT NOT NULL,
        digest BLOB NOT NULL,
        turn_id TEXT NOT NULL,
        PRIMARY KEY (conversation_id, key)
    ) WITHOUT ROWID;
    CREATE TABLE races (
        id TEXT PRIMARY KEY,
        conversation_id TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
        body TEXT NOT NULL
    );
    CREATE INDEX races_by_conversation ON races (conversation_id);
    CREATE TABLE file_edits (
        id TEXT PRIMARY KEY,
        conversation_id TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
        turn_id TEXT NOT NULL,
        path TEXT NOT NULL,
        before TEXT NOT NULL,
        after TEXT,
        mode INTEGER NOT NULL,
        new_folders INTEGER NOT NULL,
        flaw TEXT,
        undone_after INTEGER,
        created_at TEXT NOT NULL
    );
    CREATE INDEX file_edits_by_conversation ON file_edits (conversation_id, undone_after);
    CREATE TABLE file_copies (
        edit_id TEXT PRIMARY KEY REFERENCES file_edits (id) ON DELETE CASCADE,
        created_at TEXT NOT NULL,
        content BLOB NOT NULL
    );
    CREATE TABLE attachments (
        id TEXT PRIMARY KEY,
        conversation_id TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
        name TEXT NOT NULL,
        media_type TEXT NOT NULL,
        size INTEGER NOT NULL,
        produced INTEGER NOT NULL,
        created_at TEXT NOT NULL
    );
    CREATE INDEX attachments_by_conversation ON attachments (conversation_id);
    CREATE TABLE history (
        id TEXT NOT NULL,
        conversation_id TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
        user_id TEXT,
        at TEXT NOT NULL,
        kind TEXT NOT NULL,
        field TEXT,
        old TEXT,
        new TEXT,
        text TEXT NOT NULL
    );
    CREATE INDEX history_by_conversation ON history (conversation_id);
    CREATE TABLE team_entries (
        id TEXT PRIMARY KEY,
        team_id TEXT NOT NULL,
        conversation_id TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
        member INTEGER NOT NULL,
        author TEXT NOT NULL,
        category TEXT NOT NULL,
        text TEXT NOT NULL,
        created_at TEXT NOT NULL
    );
    CREATE INDEX team_entries_by_conversation ON team_entries (conversation_id, team_id);
    CREATE TABLE activities (
        id TEXT PRIMARY KEY,
        conversation_id TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
        user_id TEXT NOT NULL,
        type TEXT NOT NULL,
        summary TEXT NOT NULL,
        due_date TEXT NOT NULL,
        done_at TEXT
    );
    CREATE INDEX activities_by_conversation ON activities (conversation_id);
    CREATE TABLE compositions (
        conversation_id TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
        turn_id TEXT NOT NULL,
        user_id TEXT NOT NULL,
        at TEXT NOT NULL,
        provider TEXT NOT NULL,
        model TEXT NOT NULL,
        sized_for INTEGER,
        reported_window INTEGER,
        estimated_tokens INTEGER NOT NULL,
        measured_tokens INTEGER,
        tool_tokens INTEGER NOT NULL,
        messages INTEGER NOT NULL,
        message_tokens INTEGER NOT NULL,
        screening TEXT,
        policy_version TEXT,
        recall TEXT NOT NULL,
        recalled_notes INTEGER NOT NULL,
        recalled_whole INTEGER NOT NULL,
        recall_tokens INTEGER NOT NULL,
        recall_budget INTEGER NOT NULL,
        can_drill INTEGER NOT NULL,
        drill_calls INTEGER NOT NULL,
        drilled_notes INTEGER NOT NULL,
        through_cli INTEGER NOT NULL,
        masked_results TEXT NOT NULL,
        tools TEXT NOT NULL,
        sections TEXT NOT NULL,
        UNIQUE (conversation_id, turn_id)
    );
    CREATE TABLE section_texts (
        conversation_id TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
        digest TEXT NOT NULL,
        text TEXT NOT NULL,
        PRIMARY KEY (conversation_id, digest)
    );
    CREATE TABLE compactions (
        conversation_id TEXT PRIMARY KEY REFERENCES conversations (id) ON DELETE CASCADE,
        from_seq INTEGER NOT NULL,
        digest TEXT NOT NULL,
        summarised INTEGER NOT NULL,
        on_demand INTEGER NOT NULL
    );
    CREATE TABLE placeholders (
        conversation_id TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
        placeholder TEXT NOT NULL,
        value TEXT NOT NULL,
        PRIMARY KEY (conversation_id, placeholder)
    );
    CREATE TABLE agents (
        id TEXT PRIMARY KEY,
        name TEXT NOT NULL,
        system_prompt TEXT NOT NULL,
        tools TEXT NOT NULL,
        provider_id TEXT,
        model_id TEXT,
        effort TEXT,
        max_turns INTEGER,
        kind TEXT NOT NULL,
        description TEXT NOT NULL,
        internal_voice TEXT NOT NULL,
        external_voice TEXT NOT NULL,
        default_voice TEXT NOT NULL
    );
    CREATE TABLE home_threads (
        user_id TEXT NOT NULL REFERENCES users (id),
        agent_id TEXT NOT NULL,
        conversation_id TEXT NOT NULL UNIQUE REFERENCES conversations (id) ON DELETE CASCADE,
        PRIMARY KEY (user_id, agent_id)
    );
    CREATE TABLE approvals (
        id TEXT PRIMARY KEY,
        conversation_id TEXT NOT NULL,
        user_id TEXT NOT NULL,
        turn_id TEXT NOT NULL,
        tool TEXT NOT NULL,
        fingerprint TEXT NOT NULL,
        place TEXT NOT NULL,
        reason TEXT NOT NULL,
        needs_admin INTEGER NOT NULL,
        rule_would_count INTEGER NOT NULL,
        status TEXT NOT NULL,
        decided_by TEXT,
        used_at TEXT,
        created_at TEXT NOT NULL,
        expires_at TEXT NOT NULL,
        input TEXT NOT NULL
    );
    CREATE INDEX approvals_by_conversation ON approvals (conversation_id);
    CREATE TABLE rules (
        id TEXT PRIMARY KEY,
        user_id TEXT NOT NULL,
        tool TEXT NOT NULL,
        conversation_id TEXT,
        command_prefix TEXT,
        created_at TEXT NOT NULL
    );
    CREATE TABLE gate_events (
        id TEXT PRIMARY KEY,
        at TEXT NOT NULL,
        user_id TEXT NOT NULL,
        conversation_id TEXT NOT NULL,
        tool TEXT NOT NULL,
        decision TEXT NOT NULL,
        reason TEXT NOT NULL
    );
    CREATE TABLE calls (
        number INTEGER PRIMARY KEY,
        at TEXT NOT NULL,
        day TEXT NOT NULL,
        purpose TEXT NOT NULL,
        user_id TEXT NOT NULL,
        conversation_id TEXT,
        turn_id TEXT,
        provider TEXT NOT NULL,
        model TEXT NOT NULL,
        effort_requested TEXT,
        effort_effective TEXT,
        effort_source TEXT,
        input_tokens INTEGER,
        output_tokens INTEGER,
        cache_read_tokens INTEGER,
        cache_write_tokens INTEGER,
        reasoning_tokens INTEGER,
        usd REAL,
        cost_source TEXT,
        assumed_usd REAL NOT NULL,
        first_token_ms INTEGER,
        duration_ms INTEGER NOT NULL,
        tools TEXT NOT NULL,
        stop_reason TEXT,
        error_kind TEXT
    );
    CREATE INDEX calls_by_day ON calls (day);
    CREATE INDEX calls_by_user ON calls (user_id);
    -- A call counts once in each facet, for everyone ('') and for its user. So no report multiplies facets.
    CREATE TABLE usage_days (
        whose TEXT NOT NULL,
        facet TEXT NOT NULL,
        day TEXT NOT NULL,
        provider TEXT NOT NULL,
        name TEXT NOT NULL,
        calls INTEGER NOT NULL,
        failures INTEGER NOT NULL,
        input_tokens INTEGER,
        output_tokens INTEGER,
        cache_read_tokens INTEGER,
        cache_write_tokens INTEGER,
        reasoning_tokens INTEGER,
        usd REAL,
        assumed_usd REAL NOT NULL,
        unpriced INTEGER NOT NULL,
        tool_calls INTEGER NOT NULL,
        answered INTEGER NOT NULL,
        first_token_ms INTEGER NOT NULL,
        timed_tokens INTEGER NOT NULL,
        timed_ms INTEGER NOT NULL,
        PRIMARY KEY (whose, facet, day, provider, name)
    ) WITHOUT ROWID;
    CREATE TRIGGER call_entered AFTER INSERT ON calls BEGIN
        INSERT INTO usage_days
        SELECT whose, facet, new.day, provider, name, 1, coalesce(new.error_kind != 'aborted', 0),
            new.input_tokens, new.output_tokens, new.cache_read_tokens, new.cache_write_tokens, new.reasoning_tokens,
            new.usd, new.assumed_usd, new.usd IS NULL AND new.first_token_ms IS NOT NULL,
            (SELECT coalesce(sum(value), 0) FROM json_each(new.tools)),
            new.first_token_ms IS NOT NULL, coalesce(new.first_token_ms, 0),
            iif(new.output_tokens > 0 AND new.duration_ms > new.first_token_ms, new.output_tokens, 0),
            iif(new.output_tokens > 0 AND new.duration_ms > new.first_token_ms, new.duration_ms - new.first_token_ms, 0)
        FROM (
            SELECT '' AS whose, 'user' AS facet, '' AS provider, new.user_id AS name
            UNION ALL SELECT '', 'model', new.provider, new.model
            UNION ALL SELECT '', 'purpose', '', new.purpose
            UNION ALL SELECT new.user_id, 'model', new.provider, new.model
            UNION ALL SELECT new.user_id, 'purpose', '', new.purpose
        ) WHERE true
        ON CONFLICT (whose, facet, day, provider, name) DO UPDATE SET
            calls = calls + 1,
            input_tokens = coalesce(input_tokens + excluded.input_tokens, input_tokens, excluded.input_tokens),
            output_tokens = coalesce(output_tokens + excluded.output_tokens, output_tokens, excluded.output_tokens),
            cache_read_tokens =
                coalesce(cache_read_tokens + excluded.cache_read_tokens, cache_read_tokens, excluded.cache_read_tokens),
            cache_write_tokens = coalesce(
                cache_write_tokens + excluded.cache_write_tokens, cache_write_tokens, excluded.cache_write_tokens),
            reasoning_tokens =
                coalesce(reasoning_tokens + excluded.reasoning_tokens, reasoning_tokens, excluded.reasoning_tokens),
            usd = coalesce(usd + excluded.usd, usd, excluded.usd),
            failures = failures + excluded.failures,
            assumed_usd = assumed_usd + excluded.assumed_usd,
            unpriced = unpriced + excluded.unpriced,
            tool_calls = tool_calls + excluded.tool_calls,
            answered = answered + excluded.answered,
            first_token_ms = first_token_ms + excluded.first_token_ms,
            timed_tokens = timed_tokens + excluded.timed_tokens,
            timed_ms = timed_ms + excluded.timed_ms;
    END;
    CREATE TABLE crash_reports (
        id TEXT PRIMARY KEY,
        at TEXT NOT NULL,
        path TEXT NOT NULL,
        kind TEXT NOT NULL,
        reason TEXT NOT NULL,
        handling TEXT,
        uptime_ms INTEGER NOT NULL,
        restarts INTEGER NOT NULL,
        killed_by TEXT,
        failures TEXT NOT NULL
    );
    CREATE TABLE audit (
        id TEXT PRIMARY KEY,
        at TEXT NOT NULL,
        event TEXT NOT NULL,
        user_id TEXT NOT NULL,
        conversation_id TEXT,
        provider TEXT NOT NULL,
        model TEXT NOT NULL,
        types TEXT NOT NULL
    );
    CREATE TABLE mcp_servers (id TEXT PRIMARY KEY, sealed BLOB NOT NULL);
    CREATE TABLE mcp_oauth (
        server_id TEXT NOT NULL,
        key TEXT NOT NULL,
        sealed BLOB NOT NULL,
        expires REAL,
        PRIMARY KEY (server_id, key)
    );
    CREATE TABLE projects (
        id TEXT PRIMARY KEY,
        user_id TEXT NOT NULL REFERENCES users (id),
        name TEXT NOT NULL,
        description TEXT NOT NULL DEFAULT '',
        prompt TEXT NOT NULL DEFAULT '',
        type_id TEXT NOT NULL DEFAULT 'general',
        source_ids TEXT NOT NULL DEFAULT '[]',
        design_ids TEXT NOT NULL DEFAULT '[]',
        folders TEXT NOT NULL,
        agent_id TEXT,
        stages TEXT NOT NULL DEFAULT '[]',
        members TEXT NOT NULL DEFAULT '[]',
        created_at TEXT NOT NULL
    );
    CREATE VIEW project_people (project_id, user_id) AS
        SELECT id, user_id FROM projects UNION ALL SELECT projects.id, value FROM projects, json_each(members);
    CREATE TABLE project_types (
        id TEXT PRIMARY KEY,
        name TEXT NOT NULL,
        description TEXT NOT NULL,
        source_ids TEXT NOT NULL DEFAULT '[]',
        design_ids TEXT NOT NULL DEFAULT '[]',
        folders TEXT NOT NULL,
        agent_id TEXT,
        stages TEXT NOT NULL
    );
    CREATE TABLE search_sources (
        id TEXT PRIMARY KEY,
        label TEXT NOT NULL,
        version TEXT NOT NULL,
        path TEXT NOT NULL,
        indexed_at TEXT,
        files INTEGER NOT NULL,
        skipped INTEGER NOT NULL
    );
    CREATE TABLE designs (
        id TEXT PRIMARY KEY,
        user_id TEXT NOT NULL REFERENCES users (id),
        name TEXT NOT NULL,
        kind TEXT NOT NULL,
        size INTEGER NOT NULL,
        updated_at TEXT NOT NULL,
        brief TEXT NOT NULL
    );
    CREATE TABLE design_markup (
        design_id TEXT PRIMARY KEY REFERENCES designs (id) ON DELETE CASCADE,
        markup TEXT NOT NULL
    );
    CREATE TABLE notes (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        user_id TEXT NOT NULL REFERENCES users (id),
        project_id TEXT,
        pinned INTEGER NOT NULL,
        embedded INTEGER NOT NULL DEFAULT 0,
        author TEXT NOT NULL,
        conversation_id TEXT REFERENCES conversations (id) ON DELETE SET NULL,
        created_at TEXT NOT NULL,
        updated_at TEXT NOT NULL,
        title TEXT NOT NULL,
        text TEXT NOT NULL
    );
    CREATE INDEX notes_by_recency ON notes (user_id, updated_at, id);
    CREATE INDEX notes_by_conversation ON notes (conversation_id) WHERE conversation_id IS NOT NULL;
    CREATE INDEX pinned_notes ON notes (user_id, updated_at) WHERE pinned;
    CREATE INDEX unembedded_notes ON notes (number) WHERE NOT embedded;
    CREATE VIRTUAL TABLE note_terms USING fts5 (terms, tokenize = 'ascii', detail = none, columnsize = 0);
    CREATE TRIGGER note_deleted AFTER DELETE ON notes BEGIN DELETE FROM note_terms WHERE rowid = old.number; END;
    CREATE TABLE note_vectors (
        seq INTEGER PRIMARY KEY AUTOINCREMENT,
        note INTEGER NOT NULL UNIQUE REFERENCES notes (number) ON DELETE CASCADE,
        vector BLOB NOT NULL
    );
    CREATE TABLE imported (
        user_id TEXT NOT NULL REFERENCES users (id),
        id TEXT NOT NULL,
        origin TEXT,
        PRIMARY KEY (user_id, id)
    ) WITHOUT ROWID;
    CREATE INDEX imported_by_origin ON imported (origin) WHERE origin IS NOT NULL;
    CREATE TABLE unindexed (
        conversation_id TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
        seq INTEGER NOT NULL,
        PRIMARY KEY (conversation_id, seq)
    ) WITHOUT ROWID;
    CREATE TABLE index_numbers (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        conversation_id TEXT NOT NULL UNIQUE REFERENCES conversations (id) ON DELETE CASCADE
    );
    CREATE VIRTUAL TABLE message_terms USING fts5 (terms, tokenize = 'ascii', prefix = '1 2', columnsize = 0);
    CREATE TRIGGER title_given AFTER INSERT ON conversations WHEN new.title != '' BEGIN
        INSERT INTO unindexed VALUES (new.id, 0) ON CONFLICT DO NOTHING;
    END;
    CREATE TRIGGER title_changed AFTER UPDATE OF title ON conversations WHEN new.title != old.title BEGIN
        INSERT INTO unindexed VALUES (new.id, 0) ON CONFLICT DO NOTHING;
    END;
    CREATE TRIGGER message_added AFTER INSERT ON messages BEGIN
        INSERT INTO unindexed VALUES (new.conversation_id, new.seq) ON CONFLICT DO NOTHING;
    END;
    CREATE TRIGGER message_changed AFTER UPDATE OF blocks, seq ON messages BEGIN
        INSERT INTO unindexed VALUES (new.conversation_id, old.seq), (new.conversation_id, new.seq)
        ON CONFLICT DO NOTHING;
    END;
    CREATE TRIGGER message_deleted AFTER DELETE ON messages BEGIN
        DELETE FROM message_terms
        WHERE rowid = (SELECT (number << 24) + old.seq FROM index_numbers WHERE conversation_id = old.conversation_id);
    END;
    CREATE TRIGGER index_number_deleted AFTER DELETE ON index_numbers BEGIN
        DELETE FROM message_terms WHERE rowid >= old.number << 24 AND rowid < (old.number + 1) << 24;
    END;
    """,
    "ALTER TABLE notes ADD COLUMN local_only INTEGER NOT NULL DEFAULT 0",
    """
    DROP INDEX conversations_by_recency;
    CREATE INDEX conversations_by_audience
        ON conversations (coalesce(project_id, user_id), archived, updated_at, id, parent_id, title);
    DROP INDEX conversations_by_project;
    CREATE INDEX conversations_by_project
        ON conversations (project_id, archived, position, id, stage_id, user_id, parent_id, tags);
    CREATE INDEX conversations_with_folders ON conversations (folders) WHERE folders != '[]';
    CREATE INDEX conversations_with_designs ON conversations (design_ids) WHERE design_ids != '[]';
    CREATE INDEX open_activities ON activities (user_id, due_date) WHERE done_at IS NULL;
    CREATE INDEX unused_approvals ON approvals (expires_at) WHERE used_at IS NULL;
    CREATE INDEX approvals_by_user ON approvals (user_id, id);
    CREATE INDEX failed_calls ON calls (number) WHERE error_kind IS NOT NULL;
    CREATE INDEX notes_by_project ON notes (project_id, user_id, updated_at, id);
    DROP INDEX pinned_notes;
    CREATE INDEX pinned_notes ON notes (user_id, updated_at, id) WHERE pinned;
    DROP INDEX unembedded_notes;
    CREATE INDEX unembedded_notes ON notes (number, user_id, embedded) WHERE NOT embedded;
    """,
)


# A larger database is checked only before a migration, a backup and by the doctor: it would hold up every start.
CHECKED_AT_START = 128 * 2**20


def migrate(path: Path, *, keep_copy: bool = True) -> None:
    """Each step is one transaction, so a failure leaves the database as the step before left it."""
    if path.exists():
        with files.reading(path) as db:
            version = require_known(db, path)
            is_behind = 0 < version < len(MIGRATIONS)
            if is_behind or files.size(db) <= CHECKED_AT_START:
                files.require_intact(db, path)
            if is_behind and keep_copy:
                files.copy(db, path.with_name(f"{path.stem}.version-{version}.db"))
    with files.writing(path) as db:
        if db.execute("PRAGMA journal_mode = WAL").fetchone() != ("wal",):
            raise files.DatabaseFault(f"{path} cannot use SQLite's WAL mode.", "Set EYAS_DATA_DIR to a local disk.")
        version = files.version(db)
        for number, script in enumerate(MIGRATIONS[version:], start=version + 1):
            db.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {number}; COMMIT")


def require_known(db: sqlite3.Connection, path: Path) -> int:
    """Returns its version."""
    if (version := files.version(db)) > len(MIGRATIONS):
        raise files.DatabaseFault(f"{path} was written by a newer EYAS, and is untouched.", "Upgrade EYAS.")
    return version
