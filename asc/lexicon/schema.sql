-- The lexicon, format version 2. docs/lexicon-format.md describes it.

-- THE EDITORS' LAYER. A build may add a blank row, and nothing removes one. NULL means "as asc proposes".
-- A row is `own` once an editor has said anything about it.

CREATE TABLE entries (
    id TEXT PRIMARY KEY,
    verb TEXT NOT NULL,
    pos TEXT NOT NULL,
    headword TEXT,
    note TEXT NOT NULL DEFAULT '',
    written INTEGER NOT NULL DEFAULT 0,
    deleted INTEGER NOT NULL DEFAULT 0,
    own INTEGER AS (headword IS NOT NULL OR note != '' OR written OR deleted)
);

CREATE TABLE senses (
    id TEXT PRIMARY KEY,
    entry TEXT NOT NULL REFERENCES entries,
    position INTEGER,
    definition TEXT NOT NULL DEFAULT '',
    note TEXT NOT NULL DEFAULT '',
    deleted INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX senses_by_entry ON senses (entry);

CREATE TABLE patterns (
    id TEXT PRIMARY KEY,
    entry TEXT NOT NULL REFERENCES entries,
    sense TEXT REFERENCES senses,
    position INTEGER,
    construction TEXT,
    fixed TEXT NOT NULL DEFAULT '',
    query TEXT,
    label TEXT,
    decision TEXT NOT NULL DEFAULT '' CHECK (decision IN ('', 'accept', 'reject')),
    note TEXT NOT NULL DEFAULT '',
    deleted INTEGER NOT NULL DEFAULT 0,
    own INTEGER AS (
        coalesce(sense, position, construction, label) IS NOT NULL OR decision != '' OR note != '' OR deleted
    )
);
CREATE INDEX patterns_by_entry ON patterns (entry);

CREATE TABLE slots (
    id TEXT PRIMARY KEY,
    pattern TEXT NOT NULL REFERENCES patterns,
    label TEXT,
    type TEXT,
    role TEXT,
    own INTEGER AS (coalesce(label, type, role) IS NOT NULL)
);
CREATE INDEX slots_by_pattern ON slots (pattern);

CREATE TABLE examples (
    id TEXT PRIMARY KEY,
    pattern TEXT NOT NULL REFERENCES patterns,
    original TEXT NOT NULL DEFAULT '',
    spans TEXT NOT NULL DEFAULT '[]',
    sent_id TEXT,
    build INTEGER REFERENCES builds,
    position INTEGER,
    text TEXT,
    source TEXT,
    decision TEXT NOT NULL DEFAULT '' CHECK (decision IN ('', 'accept', 'reject')),
    note TEXT NOT NULL DEFAULT '',
    deleted INTEGER NOT NULL DEFAULT 0,
    own INTEGER AS (coalesce(position, text, source) IS NOT NULL OR decision != '' OR note != '' OR deleted)
);
CREATE INDEX examples_by_pattern ON examples (pattern);
CREATE INDEX examples_of_editors ON examples (pattern) WHERE own;

CREATE TABLE marks (
    id TEXT PRIMARY KEY,
    search TEXT NOT NULL,
    sent_id TEXT NOT NULL,
    words TEXT NOT NULL,
    sentence TEXT NOT NULL,
    label INTEGER CHECK (label IN (0, 1))
);
CREATE INDEX marks_by_search ON marks (search);

-- A use that was put into a sense. `word` is the verb's id in the `sentence`, which has brackets around it.
CREATE TABLE seeds (
    id TEXT PRIMARY KEY,
    entry TEXT NOT NULL REFERENCES entries,
    sent_id TEXT NOT NULL,
    word INTEGER NOT NULL,
    sentence TEXT NOT NULL,
    sense TEXT REFERENCES senses
);
CREATE INDEX seeds_by_entry ON seeds (entry);

-- THE HISTORY. Rows are only ever added. The highest id of a change is the lexicon's revision.

CREATE TABLE changes (
    id INTEGER PRIMARY KEY,
    editor TEXT NOT NULL,
    window TEXT NOT NULL,
    made TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    description TEXT NOT NULL,
    kind TEXT NOT NULL DEFAULT 'edit' CHECK (kind IN ('edit', 'undo', 'redo')),
    reverses INTEGER UNIQUE REFERENCES changes,
    -- The file name of the review sheet that it came from, and the revision at which that sheet was written.
    sheet TEXT,
    sheet_revision INTEGER
);
CREATE INDEX changes_by_editor ON changes (editor, id);

CREATE TABLE edits (
    change INTEGER NOT NULL REFERENCES changes DEFERRABLE INITIALLY DEFERRED,
    entry TEXT REFERENCES entries,
    item TEXT NOT NULL,
    field TEXT NOT NULL,
    before,
    after,
    UNIQUE (item, field, change)
);
CREATE INDEX edits_by_change ON edits (change);
CREATE INDEX edits_by_entry ON edits (entry);

-- THE CORPUS'S LAYER, which builds write.

CREATE TABLE builds (
    id INTEGER PRIMARY KEY,
    asc_version TEXT NOT NULL,
    corpus TEXT NOT NULL,
    rules TEXT NOT NULL,
    language TEXT NOT NULL,
    settings TEXT NOT NULL,
    signature TEXT NOT NULL DEFAULT '',
    origin TEXT NOT NULL DEFAULT '{}'
);

CREATE TABLE proposals (
    pattern TEXT PRIMARY KEY REFERENCES patterns,
    entry TEXT NOT NULL REFERENCES entries,
    construction TEXT NOT NULL,
    label TEXT NOT NULL,
    passive_verb TEXT NOT NULL DEFAULT '',
    first_build INTEGER NOT NULL,
    last_build INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX proposals_by_entry ON proposals (entry);

CREATE TABLE entry_counts (
    entry TEXT PRIMARY KEY REFERENCES entries,
    verb TEXT NOT NULL,
    headword TEXT NOT NULL,
    expression_of TEXT,
    clauses INTEGER NOT NULL,
    unexplained INTEGER
) WITHOUT ROWID;

CREATE TABLE pattern_counts (
    pattern TEXT PRIMARY KEY REFERENCES patterns,
    counted_as TEXT NOT NULL,
    schematic TEXT,
    is_exact INTEGER NOT NULL DEFAULT 1,
    tier TEXT,
    count INTEGER NOT NULL,
    share REAL,
    low REAL,
    high REAL,
    passive INTEGER,
    shared INTEGER NOT NULL DEFAULT 0,
    variants TEXT NOT NULL DEFAULT '{}',
    unfilled TEXT NOT NULL DEFAULT '[]',
    build INTEGER REFERENCES builds
) WITHOUT ROWID;

CREATE TABLE fillers (
    pattern TEXT NOT NULL REFERENCES patterns,
    slot TEXT NOT NULL,
    lemma TEXT NOT NULL,
    count INTEGER NOT NULL,
    log_dice REAL,
    PRIMARY KEY (pattern, slot, lemma)
) WITHOUT ROWID;

-- `words` is a JSON list of the typical fillers of that type.
CREATE TABLE slot_types (
    pattern TEXT NOT NULL REFERENCES patterns,
    slot TEXT NOT NULL,
    type TEXT NOT NULL,
    count INTEGER NOT NULL,
    share REAL NOT NULL,
    words TEXT NOT NULL,
    PRIMARY KEY (pattern, slot, type)
) WITHOUT ROWID;

-- The slots that nearly only persons fill, or nearly only things. `side` is 'person', 'thing' or 'place'.
CREATE TABLE narrow_slots (
    pattern TEXT NOT NULL REFERENCES patterns,
    slot TEXT NOT NULL,
    side TEXT NOT NULL,
    PRIMARY KEY (pattern, slot)
) WITHOUT ROWID;

-- What the language model has said, for counts on a computer that lacks it: the type of each noun and name, and as
-- JSON the senses of an entry's uses.
CREATE TABLE lemma_types (
    is_name INTEGER NOT NULL,
    filler TEXT NOT NULL,
    type TEXT NOT NULL,
    confidence REAL NOT NULL,
    is_person INTEGER,
    is_site INTEGER NOT NULL,
    pos TEXT NOT NULL, -- That of the headwords whose slots it fills.
    PRIMARY KEY (pos, is_name, filler)
) WITHOUT ROWID;

CREATE TABLE sortings (
    entry TEXT PRIMARY KEY REFERENCES entries,
    sorting TEXT NOT NULL
);

CREATE TABLE offers (
    pattern TEXT NOT NULL REFERENCES patterns,
    example TEXT NOT NULL REFERENCES examples,
    rank INTEGER NOT NULL,
    score REAL,
    PRIMARY KEY (pattern, example)
) WITHOUT ROWID;

CREATE TABLE slot_labels (
    slot TEXT NOT NULL,
    label TEXT NOT NULL,
    pos TEXT NOT NULL DEFAULT 'verb',
    PRIMARY KEY (slot, pos)
);

CREATE TABLE doubts (
    proposal TEXT NOT NULL REFERENCES patterns,
    pattern TEXT NOT NULL REFERENCES patterns,
    PRIMARY KEY (proposal, pattern)
);

CREATE TABLE uncounted (
    entry TEXT PRIMARY KEY REFERENCES entries
);

-- What a review sheet of version 1 showed of an item. That `is_certain` unless version 1 had built the item again.
CREATE TABLE version_1_rows (
    item TEXT PRIMARY KEY,
    construction TEXT NOT NULL,
    label TEXT,
    example TEXT,
    count INTEGER,
    share REAL,
    source TEXT,
    is_certain INTEGER NOT NULL
) WITHOUT ROWID;

-- BOTH TOGETHER. Here a pattern is `own`, and an entry `is_edited`, if any of its parts is own.

CREATE VIEW full_patterns AS
SELECT p.id, p.entry, p.sense, p.position, p.fixed, p.query, p.label, p.decision, p.note, p.deleted,
    coalesce(p.construction, o.construction) AS construction, p.construction IS NOT NULL AS written,
    p.own OR EXISTS (SELECT 1 FROM examples WHERE pattern = p.id AND own)
        OR EXISTS (SELECT 1 FROM slots WHERE pattern = p.id AND own) AS own,
    o.construction AS proposed_as, o.label AS proposed_label, o.passive_verb, o.first_build, o.last_build,
    o.entry AS proposed_in,
    c.schematic, c.is_exact, c.tier, c.count, c.share, c.low, c.high, c.passive, c.shared, c.variants, c.unfilled
FROM patterns p LEFT JOIN proposals o ON o.pattern = p.id
LEFT JOIN pattern_counts c ON c.pattern = p.id
    AND c.counted_as = coalesce(p.query, coalesce(p.construction, o.construction) || p.fixed);

CREATE VIEW listed_patterns AS
SELECT * FROM full_patterns WHERE NOT deleted AND (count > 0 OR own);

CREATE VIEW full_entries AS
SELECT e.id, e.pos, e.note, e.deleted, e.verb AS first_verb, e.headword IS NOT NULL AS is_renamed,
    coalesce(c.verb, e.verb) AS verb, coalesce(e.headword, c.headword, e.verb) AS headword,
    e.own OR EXISTS (SELECT 1 FROM senses WHERE entry = e.id AND NOT deleted)
        OR EXISTS (SELECT 1 FROM full_patterns WHERE entry = e.id AND own AND (NOT deleted OR proposed_as NOT NULL))
        OR EXISTS (SELECT 1 FROM full_patterns WHERE proposed_in = e.id AND entry != e.id)
        AS is_edited,
    c.expression_of, c.clauses, c.unexplained
FROM entries e LEFT JOIN entry_counts c ON c.entry = e.id;

CREATE VIEW listed_entries AS
SELECT * FROM full_entries WHERE NOT deleted
AND (EXISTS (SELECT 1 FROM listed_patterns WHERE entry = full_entries.id) OR is_edited);
