-- Fills the tables of format version 2 from those of version 1, which have been renamed to old_NAME.

INSERT INTO builds (id, asc_version, corpus, rules, language, settings)
SELECT id, asc_version, corpus, rules, language, settings FROM old_builds;

INSERT INTO entries (id, verb, pos) SELECT id, verb, 'verb' FROM old_verbs;

INSERT INTO entry_counts (entry, verb, headword, expression_of, clauses)
SELECT v.id, v.verb, v.verb, base.verb, v.clauses FROM old_verbs v LEFT JOIN old_verbs base ON base.id = v.expression_of;

-- A named construction becomes an entry with one sense and one pattern.
INSERT INTO entries (id, verb, pos, written)
SELECT id || '-entry', construction, 'construction', 1 FROM old_constructions WHERE query IS NOT NULL;

INSERT INTO senses (id, entry, definition)
SELECT id || '-sense', id || '-entry', coalesce(definition, '') FROM old_constructions WHERE query IS NOT NULL;

INSERT INTO patterns (id, entry, sense, query, construction)
SELECT id, id || '-entry', id || '-sense', query,
    (SELECT group_concat(slot, ' ') FROM (SELECT slot FROM old_slots WHERE construction_id = c.id ORDER BY position))
FROM old_constructions c WHERE query IS NOT NULL;

-- A construction that no build has found was added by an editor.
INSERT INTO patterns (id, entry, construction)
SELECT id, verb_id, iif(build_id IS NULL, construction, NULL) FROM old_constructions WHERE query IS NULL;

INSERT INTO proposals (pattern, entry, construction, label, first_build, last_build)
SELECT id, verb_id, construction, label, 0, coalesce(build_id, 0) FROM old_constructions WHERE query IS NULL;

INSERT INTO pattern_counts (pattern, counted_as, schematic, count, share, low, high, build)
SELECT c.id, coalesce(query, c.construction), s.construction, found * count,
    found * share, found * low, found * high, build_id
FROM old_constructions c LEFT JOIN old_schematic_constructions s ON s.id = schematic_id WHERE build_id IS NOT NULL;

INSERT OR IGNORE INTO slot_labels (slot, label) SELECT slot, label FROM old_slots WHERE slot != label;

INSERT OR IGNORE INTO fillers
SELECT construction_id, slot, lemma, count, log_dice FROM old_fillers JOIN old_slots USING (construction_id, position);

INSERT INTO examples (id, pattern, original, text, sent_id, build, spans)
SELECT id, construction_id, iif(build_id IS NULL, '', text), iif(build_id IS NULL, text, NULL), sent_id, build_id,
    (SELECT json_group_array(json_object('role', role, 'start', start, 'end', "end"))
    FROM (SELECT * FROM old_spans WHERE example_id = e.id ORDER BY start, "end", role))
FROM old_examples e;

INSERT INTO offers SELECT construction_id, id, rank, score FROM old_examples WHERE rank IS NOT NULL;

INSERT INTO version_1_rows
SELECT id, construction, coalesce(nullif(definition, ''), label), NULL, iif(found, count, NULL), iif(found, share, NULL),
    iif(found, NULL, 'not found in the corpus'),
    query IS NULL AND (build_id IS NULL OR found AND build_id = (SELECT min(id) FROM old_builds))
FROM old_constructions
UNION ALL SELECT e.id, construction, NULL, text, NULL, NULL, sent_id,
    coalesce(max(c.build_id, e.build_id) <= (SELECT min(id) FROM old_builds), 1)
FROM old_examples e JOIN old_constructions c ON c.id = construction_id;

INSERT INTO marks
SELECT stable_id('h', search, sent_id, words, sentence), search, sent_id, words, sentence, label
FROM old_marks ORDER BY rowid;

CREATE TABLE old_steps AS
SELECT h.id, made, coalesce(example_id, construction_id) AS item, entry, decision, note,
    lag(decision, 1, '') OVER of_item AS old_decision, lag(note, 1, '') OVER of_item AS old_note,
    lead(h.id) OVER of_item IS NULL AS is_last,
    coalesce(
        (SELECT 'the example “' || text || '”' FROM old_examples WHERE id = example_id),
        (SELECT '“' || label || '”' FROM old_constructions WHERE id = construction_id)
    ) AS title
FROM old_history h JOIN (SELECT id AS construction_id, entry FROM patterns) USING (construction_id)
WINDOW of_item AS (PARTITION BY coalesce(example_id, construction_id) ORDER BY h.id);

UPDATE patterns SET decision = s.decision, note = s.note FROM old_steps s WHERE s.item = patterns.id AND is_last;

UPDATE examples SET decision = s.decision, note = s.note FROM old_steps s WHERE s.item = examples.id AND is_last;

-- Version 1 did not record who made a change.
INSERT INTO changes (id, editor, window, made, description)
SELECT id, '', '', made, CASE
    WHEN decision = old_decision THEN 'Changed the note of '
    WHEN decision = 'accept' THEN 'Accepted '
    WHEN decision = 'reject' THEN 'Rejected '
    ELSE 'Cleared the decision on ' END || title
FROM old_steps;

INSERT INTO edits
SELECT id, entry, item, 'decision', old_decision, decision FROM old_steps WHERE decision != old_decision
UNION ALL SELECT id, entry, item, 'note', old_note, note FROM old_steps WHERE note != old_note;
