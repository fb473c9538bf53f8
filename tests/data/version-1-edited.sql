-- A lexicon of the English sample as asc 0.1.0 wrote it, with model-made decisions, notes and marks.
PRAGMA application_id = 1095975756;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE builds (
    id INTEGER PRIMARY KEY,
    asc_version TEXT NOT NULL,
    corpus TEXT NOT NULL,
    rules TEXT NOT NULL,
    language TEXT NOT NULL,
    settings TEXT NOT NULL
);
INSERT INTO "builds" VALUES(1,'0.1.0','["en_sample.conllu"]','en','en','{"threshold": 0.05, "min_clauses": 25, "where": []}');
INSERT INTO "builds" VALUES(2,'0.1.0','["en_sample.conllu"]','en','en','{"added": "Giving", "where": []}');
CREATE TABLE constructions (
    id TEXT PRIMARY KEY,
    verb_id TEXT REFERENCES verbs,
    schematic_id TEXT REFERENCES schematic_constructions,
    construction TEXT NOT NULL,
    label TEXT NOT NULL,
    query TEXT,
    definition TEXT,
    found INTEGER NOT NULL DEFAULT 0,
    count INTEGER,
    share REAL,
    low REAL,
    high REAL,
    build_id INTEGER REFERENCES builds,
    CHECK ((verb_id IS NULL) = (query IS NOT NULL))
);
INSERT INTO "constructions" VALUES('c-b781b184ba10a6','v-0895a532e404a5','s-bbb5c5928c3bee','nsubj V iobj obj','give sb sb/sth',NULL,NULL,1,15,0.5357,0.3581,0.7047,1);
INSERT INTO "constructions" VALUES('c-1e1b8a422247b6','v-0895a532e404a5','s-0ee7aef72f54dd','nsubj V obj obl+to','give sb/sth to sb/sth',NULL,NULL,1,9,0.3214,0.1793,0.5066,1);
INSERT INTO "constructions" VALUES('c-addaaf2c3c4aa8','v-373cb2c6d4fe27','s-31dfbc761ce95d','nsubj V obj obl+on','put sb/sth on sb/sth',NULL,NULL,1,7,0.28,0.1428,0.4758,1);
INSERT INTO "constructions" VALUES('c-51ce5616563db5','v-373cb2c6d4fe27','s-5cc14d30c9f532','nsubj V obj obl+into','put sb/sth into sb/sth',NULL,NULL,1,6,0.24,0.115,0.4343,1);
INSERT INTO "constructions" VALUES('c-055603baa29bcb','v-879915cfdc2cb4','s-fc2b8dda98c1ff','nsubj V iobj ccomp','tell sb that ...',NULL,NULL,1,8,0.32,0.1721,0.5159,1);
INSERT INTO "constructions" VALUES('c-976b3168b42c51','v-879915cfdc2cb4','s-bbb5c5928c3bee','nsubj V iobj obj','tell sb sb/sth',NULL,NULL,1,6,0.24,0.115,0.4343,1);
INSERT INTO "constructions" VALUES('c-e4955ccd9633ac','v-879915cfdc2cb4','s-91509da24cd960','nsubj V iobj obl+about','tell sb about sb/sth',NULL,NULL,1,6,0.24,0.115,0.4343,1);
INSERT INTO "constructions" VALUES('c-8a44985a48a5c0','v-879915cfdc2cb4','s-d5fcd8245e8100','nsubj V iobj xcomp+inf','tell sb (to) do',NULL,NULL,1,5,0.2,0.0886,0.3913,1);
INSERT INTO "constructions" VALUES('n-2acb87c6ce1617',NULL,NULL,'Giving','Giving','{"query": "pattern { V [lemma=give]; V -[iobj]-> R }", "matches": "standard", "lists": {}}','Someone lets R have something',1,15,NULL,NULL,NULL,2);
INSERT INTO "constructions" VALUES('c-7ea55fa1790448','v-d05c4354368a97','s-f63704abd0be2a','nsubj V obl+on','depend on sb/sth',NULL,NULL,0,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE examples (
    id TEXT PRIMARY KEY,
    construction_id TEXT NOT NULL REFERENCES constructions,
    text TEXT NOT NULL,
    sent_id TEXT,
    rank INTEGER,
    score REAL,
    build_id INTEGER REFERENCES builds
);
INSERT INTO "examples" VALUES('e-1d9e6821951367','c-b781b184ba10a6','Can you give us a lift tomorrow?','en-128',1,1.7,1);
INSERT INTO "examples" VALUES('e-a6450f61f46a3e','c-b781b184ba10a6','Who gave you that idea?','en-103',2,0.6,1);
INSERT INTO "examples" VALUES('e-cb8d563eb0cea2','c-b781b184ba10a6','I''ll give you an answer on Friday.','en-132',3,0.4,1);
INSERT INTO "examples" VALUES('e-17dbf5da1eaca9','c-b781b184ba10a6','The new law will give tenants more rights.','en-021',4,0.3,1);
INSERT INTO "examples" VALUES('e-91f602019643ec','c-b781b184ba10a6','The innkeeper reluctantly gave us a room.','en-065',5,0.3,1);
INSERT INTO "examples" VALUES('e-934ddae8508707','c-1e1b8a422247b6','Did you give the tickets to your sister?','en-102',1,1.7,1);
INSERT INTO "examples" VALUES('e-df695d6e1ed2f9','c-1e1b8a422247b6','The museum gave the painting to a local school.','en-020',2,0.4,1);
INSERT INTO "examples" VALUES('e-87f914a7fbc5ea','c-1e1b8a422247b6','We usually give our old clothes to the neighbours.','en-147',3,0.3,1);
INSERT INTO "examples" VALUES('e-d986404a9e9097','c-1e1b8a422247b6','He gave his last coin to the beggar.','en-073',4,0.2,1);
INSERT INTO "examples" VALUES('e-edb45977e0e513','c-1e1b8a422247b6','A retired farmer has given his land to the village.','en-010',5,0.0,1);
INSERT INTO "examples" VALUES('e-fa810c8af89243','c-51ce5616563db5','The city will put the plan into practice in June.','en-035',1,0.4,1);
INSERT INTO "examples" VALUES('e-6d8fc14b91d9d0','c-51ce5616563db5','Investors put their savings into safer funds last month.','en-015',2,-0.1,1);
INSERT INTO "examples" VALUES('e-a5c9a290e3d0ab','c-51ce5616563db5','The girl put her hand into the cold water.','en-060',3,-0.2,1);
INSERT INTO "examples" VALUES('e-85982d782a65bf','c-51ce5616563db5','The government has put more money into public transport.','en-034',4,-0.4,1);
INSERT INTO "examples" VALUES('e-7861baf120fda1','c-51ce5616563db5','The thief put the jewels into a leather bag.','en-071',5,-1.0,1);
INSERT INTO "examples" VALUES('e-536c21f9c64727','c-addaaf2c3c4aa8','Could you put my name on the list?','en-136',1,1.7,1);
INSERT INTO "examples" VALUES('e-27316ea34aeff8','c-addaaf2c3c4aa8','The stranger put his hat on the table.','en-054',2,1.2,1);
INSERT INTO "examples" VALUES('e-2952ae12215f90','c-addaaf2c3c4aa8','He carefully put the vase on the shelf.','en-072',3,-0.1,1);
INSERT INTO "examples" VALUES('e-f562883ab93fa5','c-addaaf2c3c4aa8','Volunteers put warning signs on every gate yesterday.','en-004',4,-0.3,1);
INSERT INTO "examples" VALUES('e-a5350f618d87d0','c-addaaf2c3c4aa8','The strike puts heavy pressure on the minister.','en-050',5,-0.3,1);
INSERT INTO "examples" VALUES('e-33fc9aad2531b3','c-055603baa29bcb','Doctors told the family that the child was safe.','en-016',1,2.3,1);
INSERT INTO "examples" VALUES('e-e49d82b08ddb65','c-055603baa29bcb','Why didn''t you tell us you were ill?','en-117',2,1.9,1);
INSERT INTO "examples" VALUES('e-c8510609ece210','c-055603baa29bcb','The minister told reporters that the talks had failed.','en-007',3,1.0,1);
INSERT INTO "examples" VALUES('e-51d62613eada4c','c-055603baa29bcb','I told you it was expensive.','en-119',4,0.7,1);
INSERT INTO "examples" VALUES('e-7140c415bfd8d2','c-055603baa29bcb','She told him that the house was empty.','en-055',5,0.2,1);
INSERT INTO "examples" VALUES('e-0319eb91e04298','c-976b3168b42c51','Can you tell me the time?','en-134',1,2.3,1);
INSERT INTO "examples" VALUES('e-6f72d51706628e','c-976b3168b42c51','The director finally told the committee the truth.','en-012',2,0.9,1);
INSERT INTO "examples" VALUES('e-e1c75f97f8fa4c','c-976b3168b42c51','He never told anyone his real name.','en-086',3,0.8,1);
INSERT INTO "examples" VALUES('e-7374726d4e4da3','c-976b3168b42c51','He told us a terrible joke at lunch.','en-148',4,0.5,1);
INSERT INTO "examples" VALUES('e-f74dd33aa0e587','c-976b3168b42c51','Every night, their father told them a story.','en-091',5,0.2,1);
INSERT INTO "examples" VALUES('e-664e5921bce679','c-e4955ccd9633ac','Have you told your parents about the wedding yet?','en-112',1,1.0,1);
INSERT INTO "examples" VALUES('e-c31d769807b6f0','c-e4955ccd9633ac','The fisherman told the children about a distant island.','en-058',2,0.9,1);
INSERT INTO "examples" VALUES('e-e1443906f36f46','c-e4955ccd9633ac','In the morning, he told his wife about the dream.','en-093',3,0.9,1);
INSERT INTO "examples" VALUES('e-69e807dd535339','c-e4955ccd9633ac','The company did not tell its customers about the fault.','en-013',4,0.7,1);
INSERT INTO "examples" VALUES('e-7660e0a28502c6','c-e4955ccd9633ac','Survivors told journalists about the fire yesterday.','en-001',5,0.4,1);
INSERT INTO "examples" VALUES('e-7b087dbc480978','c-8a44985a48a5c0','The guard told us to wait.','en-082',1,2.3,1);
INSERT INTO "examples" VALUES('e-afa9c10ef0e520','c-8a44985a48a5c0','My dentist always tells me to relax.','en-142',2,1.6,1);
INSERT INTO "examples" VALUES('e-dd9ea478c9f575','c-8a44985a48a5c0','Police told drivers to avoid the bridge.','en-046',3,1.0,1);
INSERT INTO "examples" VALUES('e-5335833eff92b9','c-8a44985a48a5c0','The widow told the maid to close the curtains.','en-069',4,-1.0,1);
INSERT INTO "examples" VALUES('e-16e70d2236e27d','c-8a44985a48a5c0','Please tell your brother to call me.','en-140',5,-4.8,1);
INSERT INTO "examples" VALUES('e-be11eaa5754e35','n-2acb87c6ce1617','Can you give us a lift tomorrow?','en-128',1,0.5,2);
INSERT INTO "examples" VALUES('e-304337dd8539c7','n-2acb87c6ce1617','Who gave you that idea?','en-103',2,-0.2,2);
INSERT INTO "examples" VALUES('e-c77007e321d2c6','n-2acb87c6ce1617','Don''t give the dog any chocolate.','en-146',3,-0.2,2);
INSERT INTO "examples" VALUES('e-59d3d745f5054f','n-2acb87c6ce1617','The new law will give tenants more rights.','en-021',4,-0.9,2);
INSERT INTO "examples" VALUES('e-1399e01e09cc80','n-2acb87c6ce1617','Officials didn''t give reporters any details on Monday.','en-005',5,-1.5,2);
INSERT INTO "examples" VALUES('e-139a1cf360109b','n-2acb87c6ce1617','The judge gave both companies thirty days.','en-018',NULL,-1.6,2);
INSERT INTO "examples" VALUES('e-0e38a234fe34bd','c-7ea55fa1790448','It depends on you.',NULL,NULL,NULL,NULL);
CREATE TABLE fillers (
    construction_id TEXT NOT NULL,
    position INTEGER NOT NULL,
    lemma TEXT NOT NULL,
    count INTEGER NOT NULL,
    log_dice REAL,
    PRIMARY KEY (construction_id, position, lemma),
    FOREIGN KEY (construction_id, position) REFERENCES slots ON DELETE CASCADE
);
INSERT INTO "fillers" VALUES('c-b781b184ba10a6',2,'you',2,11.83);
INSERT INTO "fillers" VALUES('c-b781b184ba10a6',2,'he',2,11.75);
INSERT INTO "fillers" VALUES('c-b781b184ba10a6',2,'we',2,11.61);
INSERT INTO "fillers" VALUES('c-b781b184ba10a6',2,'I',2,11.48);
INSERT INTO "fillers" VALUES('c-b781b184ba10a6',2,'boy',1,11.0);
INSERT INTO "fillers" VALUES('c-b781b184ba10a6',2,'company',1,11.0);
INSERT INTO "fillers" VALUES('c-b781b184ba10a6',2,'dog',1,11.0);
INSERT INTO "fillers" VALUES('c-b781b184ba10a6',2,'library',1,11.0);
INSERT INTO "fillers" VALUES('c-b781b184ba10a6',2,'tenant',1,11.0);
INSERT INTO "fillers" VALUES('c-b781b184ba10a6',2,'reporter',1,10.91);
INSERT INTO "fillers" VALUES('c-b781b184ba10a6',1,'who',2,12.0);
INSERT INTO "fillers" VALUES('c-b781b184ba10a6',1,'council',1,11.3);
INSERT INTO "fillers" VALUES('c-b781b184ba10a6',1,'grandmother',1,11.3);
INSERT INTO "fillers" VALUES('c-b781b184ba10a6',1,'innkeeper',1,11.3);
INSERT INTO "fillers" VALUES('c-b781b184ba10a6',1,'judge',1,11.3);
INSERT INTO "fillers" VALUES('c-b781b184ba10a6',1,'law',1,11.3);
INSERT INTO "fillers" VALUES('c-b781b184ba10a6',1,'nobody',1,11.3);
INSERT INTO "fillers" VALUES('c-b781b184ba10a6',1,'official',1,11.3);
INSERT INTO "fillers" VALUES('c-b781b184ba10a6',1,'sailor',1,11.3);
INSERT INTO "fillers" VALUES('c-b781b184ba10a6',1,'I',1,10.54);
INSERT INTO "fillers" VALUES('c-b781b184ba10a6',3,'answer',1,11.0);
INSERT INTO "fillers" VALUES('c-b781b184ba10a6',3,'chocolate',1,11.0);
INSERT INTO "fillers" VALUES('c-b781b184ba10a6',3,'day',1,11.0);
INSERT INTO "fillers" VALUES('c-b781b184ba10a6',3,'detail',1,11.0);
INSERT INTO "fillers" VALUES('c-b781b184ba10a6',3,'grant',1,11.0);
INSERT INTO "fillers" VALUES('c-b781b184ba10a6',3,'idea',1,11.0);
INSERT INTO "fillers" VALUES('c-b781b184ba10a6',3,'key',1,11.0);
INSERT INTO "fillers" VALUES('c-b781b184ba10a6',3,'lift',1,11.0);
INSERT INTO "fillers" VALUES('c-b781b184ba10a6',3,'look',1,11.0);
INSERT INTO "fillers" VALUES('c-b781b184ba10a6',3,'map',1,11.0);
INSERT INTO "fillers" VALUES('c-1e1b8a422247b6',1,'charity',1,12.0);
INSERT INTO "fillers" VALUES('c-1e1b8a422247b6',1,'museum',1,12.0);
INSERT INTO "fillers" VALUES('c-1e1b8a422247b6',1,'queen',1,12.0);
INSERT INTO "fillers" VALUES('c-1e1b8a422247b6',1,'farmer',1,11.83);
INSERT INTO "fillers" VALUES('c-1e1b8a422247b6',1,'we',1,11.42);
INSERT INTO "fillers" VALUES('c-1e1b8a422247b6',1,'he',1,10.91);
INSERT INTO "fillers" VALUES('c-1e1b8a422247b6',1,'you',1,10.61);
INSERT INTO "fillers" VALUES('c-1e1b8a422247b6',2,'clothes',1,11.68);
INSERT INTO "fillers" VALUES('c-1e1b8a422247b6',2,'coin',1,11.68);
INSERT INTO "fillers" VALUES('c-1e1b8a422247b6',2,'form',1,11.68);
INSERT INTO "fillers" VALUES('c-1e1b8a422247b6',2,'land',1,11.68);
INSERT INTO "fillers" VALUES('c-1e1b8a422247b6',2,'meal',1,11.68);
INSERT INTO "fillers" VALUES('c-1e1b8a422247b6',2,'painting',1,11.68);
INSERT INTO "fillers" VALUES('c-1e1b8a422247b6',2,'share',1,11.68);
INSERT INTO "fillers" VALUES('c-1e1b8a422247b6',2,'ticket',1,11.68);
INSERT INTO "fillers" VALUES('c-1e1b8a422247b6',2,'letter',1,11.54);
INSERT INTO "fillers" VALUES('c-1e1b8a422247b6',3,'beggar',1,11.68);
INSERT INTO "fillers" VALUES('c-1e1b8a422247b6',3,'employee',1,11.68);
INSERT INTO "fillers" VALUES('c-1e1b8a422247b6',3,'neighbour',1,11.68);
INSERT INTO "fillers" VALUES('c-1e1b8a422247b6',3,'person',1,11.68);
INSERT INTO "fillers" VALUES('c-1e1b8a422247b6',3,'receptionist',1,11.68);
INSERT INTO "fillers" VALUES('c-1e1b8a422247b6',3,'school',1,11.68);
INSERT INTO "fillers" VALUES('c-1e1b8a422247b6',3,'servant',1,11.68);
INSERT INTO "fillers" VALUES('c-1e1b8a422247b6',3,'sister',1,11.68);
INSERT INTO "fillers" VALUES('c-1e1b8a422247b6',3,'village',1,11.54);
INSERT INTO "fillers" VALUES('c-51ce5616563db5',1,'city',1,12.42);
INSERT INTO "fillers" VALUES('c-51ce5616563db5',1,'girl',1,12.42);
INSERT INTO "fillers" VALUES('c-51ce5616563db5',1,'government',1,12.42);
INSERT INTO "fillers" VALUES('c-51ce5616563db5',1,'investor',1,12.42);
INSERT INTO "fillers" VALUES('c-51ce5616563db5',1,'thief',1,12.42);
INSERT INTO "fillers" VALUES('c-51ce5616563db5',2,'feeling',1,12.19);
INSERT INTO "fillers" VALUES('c-51ce5616563db5',2,'hand',1,12.19);
INSERT INTO "fillers" VALUES('c-51ce5616563db5',2,'jewel',1,12.19);
INSERT INTO "fillers" VALUES('c-51ce5616563db5',2,'money',1,12.19);
INSERT INTO "fillers" VALUES('c-51ce5616563db5',2,'plan',1,12.19);
INSERT INTO "fillers" VALUES('c-51ce5616563db5',2,'savings',1,12.19);
INSERT INTO "fillers" VALUES('c-51ce5616563db5',3,'bag',1,12.19);
INSERT INTO "fillers" VALUES('c-51ce5616563db5',3,'fund',1,12.19);
INSERT INTO "fillers" VALUES('c-51ce5616563db5',3,'practice',1,12.19);
INSERT INTO "fillers" VALUES('c-51ce5616563db5',3,'transport',1,12.19);
INSERT INTO "fillers" VALUES('c-51ce5616563db5',3,'water',1,12.19);
INSERT INTO "fillers" VALUES('c-51ce5616563db5',3,'word',1,12.19);
INSERT INTO "fillers" VALUES('c-addaaf2c3c4aa8',1,'stranger',1,12.42);
INSERT INTO "fillers" VALUES('c-addaaf2c3c4aa8',1,'strike',1,12.42);
INSERT INTO "fillers" VALUES('c-addaaf2c3c4aa8',1,'volunteer',1,12.42);
INSERT INTO "fillers" VALUES('c-addaaf2c3c4aa8',1,'he',1,11.09);
INSERT INTO "fillers" VALUES('c-addaaf2c3c4aa8',1,'you',1,10.75);
INSERT INTO "fillers" VALUES('c-addaaf2c3c4aa8',2,'foot',1,12.0);
INSERT INTO "fillers" VALUES('c-addaaf2c3c4aa8',2,'hat',1,12.0);
INSERT INTO "fillers" VALUES('c-addaaf2c3c4aa8',2,'pressure',1,12.0);
INSERT INTO "fillers" VALUES('c-addaaf2c3c4aa8',2,'sign',1,12.0);
INSERT INTO "fillers" VALUES('c-addaaf2c3c4aa8',2,'stamp',1,12.0);
INSERT INTO "fillers" VALUES('c-addaaf2c3c4aa8',2,'vase',1,12.0);
INSERT INTO "fillers" VALUES('c-addaaf2c3c4aa8',2,'name',1,11.83);
INSERT INTO "fillers" VALUES('c-addaaf2c3c4aa8',3,'envelope',1,12.0);
INSERT INTO "fillers" VALUES('c-addaaf2c3c4aa8',3,'gate',1,12.0);
INSERT INTO "fillers" VALUES('c-addaaf2c3c4aa8',3,'list',1,12.0);
INSERT INTO "fillers" VALUES('c-addaaf2c3c4aa8',3,'minister',1,12.0);
INSERT INTO "fillers" VALUES('c-addaaf2c3c4aa8',3,'shelf',1,12.0);
INSERT INTO "fillers" VALUES('c-addaaf2c3c4aa8',3,'sofa',1,12.0);
INSERT INTO "fillers" VALUES('c-addaaf2c3c4aa8',3,'table',1,12.0);
INSERT INTO "fillers" VALUES('c-055603baa29bcb',3,'alone',1,11.83);
INSERT INTO "fillers" VALUES('c-055603baa29bcb',3,'empty',1,11.83);
INSERT INTO "fillers" VALUES('c-055603baa29bcb',3,'expensive',1,11.83);
INSERT INTO "fillers" VALUES('c-055603baa29bcb',3,'fail',1,11.83);
INSERT INTO "fillers" VALUES('c-055603baa29bcb',3,'ill',1,11.83);
INSERT INTO "fillers" VALUES('c-055603baa29bcb',3,'late',1,11.83);
INSERT INTO "fillers" VALUES('c-055603baa29bcb',3,'lie',1,11.83);
INSERT INTO "fillers" VALUES('c-055603baa29bcb',3,'safe',1,11.83);
INSERT INTO "fillers" VALUES('c-055603baa29bcb',2,'he',2,12.42);
INSERT INTO "fillers" VALUES('c-055603baa29bcb',2,'court',1,11.83);
INSERT INTO "fillers" VALUES('c-055603baa29bcb',2,'family',1,11.83);
INSERT INTO "fillers" VALUES('c-055603baa29bcb',2,'reporter',1,11.68);
INSERT INTO "fillers" VALUES('c-055603baa29bcb',2,'she',1,11.54);
INSERT INTO "fillers" VALUES('c-055603baa29bcb',2,'you',1,11.54);
INSERT INTO "fillers" VALUES('c-055603baa29bcb',2,'we',1,11.19);
INSERT INTO "fillers" VALUES('c-055603baa29bcb',1,'doctor',1,12.0);
INSERT INTO "fillers" VALUES('c-055603baa29bcb',1,'minister',1,12.0);
INSERT INTO "fillers" VALUES('c-055603baa29bcb',1,'something',1,12.0);
INSERT INTO "fillers" VALUES('c-055603baa29bcb',1,'witness',1,12.0);
INSERT INTO "fillers" VALUES('c-055603baa29bcb',1,'she',1,11.0);
INSERT INTO "fillers" VALUES('c-055603baa29bcb',1,'I',1,10.91);
INSERT INTO "fillers" VALUES('c-055603baa29bcb',1,'you',1,10.61);
INSERT INTO "fillers" VALUES('c-976b3168b42c51',2,'I',2,12.19);
INSERT INTO "fillers" VALUES('c-976b3168b42c51',2,'anyone',1,12.19);
INSERT INTO "fillers" VALUES('c-976b3168b42c51',2,'committee',1,12.19);
INSERT INTO "fillers" VALUES('c-976b3168b42c51',2,'they',1,12.19);
INSERT INTO "fillers" VALUES('c-976b3168b42c51',2,'we',1,11.42);
INSERT INTO "fillers" VALUES('c-976b3168b42c51',1,'he',2,12.09);
INSERT INTO "fillers" VALUES('c-976b3168b42c51',1,'director',1,12.42);
INSERT INTO "fillers" VALUES('c-976b3168b42c51',1,'father',1,12.42);
INSERT INTO "fillers" VALUES('c-976b3168b42c51',1,'you',1,10.75);
INSERT INTO "fillers" VALUES('c-976b3168b42c51',3,'joke',1,12.19);
INSERT INTO "fillers" VALUES('c-976b3168b42c51',3,'secret',1,12.19);
INSERT INTO "fillers" VALUES('c-976b3168b42c51',3,'story',1,12.19);
INSERT INTO "fillers" VALUES('c-976b3168b42c51',3,'time',1,12.19);
INSERT INTO "fillers" VALUES('c-976b3168b42c51',3,'truth',1,12.19);
INSERT INTO "fillers" VALUES('c-976b3168b42c51',3,'name',1,12.0);
INSERT INTO "fillers" VALUES('c-e4955ccd9633ac',2,'child',1,12.19);
INSERT INTO "fillers" VALUES('c-e4955ccd9633ac',2,'journalist',1,12.19);
INSERT INTO "fillers" VALUES('c-e4955ccd9633ac',2,'parent',1,12.19);
INSERT INTO "fillers" VALUES('c-e4955ccd9633ac',2,'wife',1,12.19);
INSERT INTO "fillers" VALUES('c-e4955ccd9633ac',2,'customer',1,12.0);
INSERT INTO "fillers" VALUES('c-e4955ccd9633ac',2,'I',1,11.19);
INSERT INTO "fillers" VALUES('c-e4955ccd9633ac',1,'fisherman',1,12.42);
INSERT INTO "fillers" VALUES('c-e4955ccd9633ac',1,'survivor',1,12.42);
INSERT INTO "fillers" VALUES('c-e4955ccd9633ac',1,'company',1,12.19);
INSERT INTO "fillers" VALUES('c-e4955ccd9633ac',1,'he',1,11.09);
INSERT INTO "fillers" VALUES('c-e4955ccd9633ac',1,'you',1,10.75);
INSERT INTO "fillers" VALUES('c-e4955ccd9633ac',3,'dream',1,12.19);
INSERT INTO "fillers" VALUES('c-e4955ccd9633ac',3,'fault',1,12.19);
INSERT INTO "fillers" VALUES('c-e4955ccd9633ac',3,'fire',1,12.19);
INSERT INTO "fillers" VALUES('c-e4955ccd9633ac',3,'island',1,12.19);
INSERT INTO "fillers" VALUES('c-e4955ccd9633ac',3,'job',1,12.19);
INSERT INTO "fillers" VALUES('c-e4955ccd9633ac',3,'wedding',1,12.19);
INSERT INTO "fillers" VALUES('c-8a44985a48a5c0',2,'brother',1,12.42);
INSERT INTO "fillers" VALUES('c-8a44985a48a5c0',2,'driver',1,12.42);
INSERT INTO "fillers" VALUES('c-8a44985a48a5c0',2,'maid',1,12.42);
INSERT INTO "fillers" VALUES('c-8a44985a48a5c0',2,'we',1,11.54);
INSERT INTO "fillers" VALUES('c-8a44985a48a5c0',2,'I',1,11.3);
INSERT INTO "fillers" VALUES('c-8a44985a48a5c0',1,'dentist',1,12.68);
INSERT INTO "fillers" VALUES('c-8a44985a48a5c0',1,'guard',1,12.68);
INSERT INTO "fillers" VALUES('c-8a44985a48a5c0',1,'widow',1,12.68);
INSERT INTO "fillers" VALUES('c-8a44985a48a5c0',1,'police',1,12.42);
INSERT INTO "fillers" VALUES('c-8a44985a48a5c0',3,'avoid',1,12.42);
INSERT INTO "fillers" VALUES('c-8a44985a48a5c0',3,'call',1,12.42);
INSERT INTO "fillers" VALUES('c-8a44985a48a5c0',3,'close',1,12.42);
INSERT INTO "fillers" VALUES('c-8a44985a48a5c0',3,'relax',1,12.42);
INSERT INTO "fillers" VALUES('c-8a44985a48a5c0',3,'wait',1,12.42);
INSERT INTO "fillers" VALUES('n-2acb87c6ce1617',1,'give',15,NULL);
INSERT INTO "fillers" VALUES('n-2acb87c6ce1617',2,'I',2,NULL);
INSERT INTO "fillers" VALUES('n-2acb87c6ce1617',2,'he',2,NULL);
INSERT INTO "fillers" VALUES('n-2acb87c6ce1617',2,'we',2,NULL);
INSERT INTO "fillers" VALUES('n-2acb87c6ce1617',2,'you',2,NULL);
INSERT INTO "fillers" VALUES('n-2acb87c6ce1617',2,'boy',1,NULL);
INSERT INTO "fillers" VALUES('n-2acb87c6ce1617',2,'company',1,NULL);
INSERT INTO "fillers" VALUES('n-2acb87c6ce1617',2,'dog',1,NULL);
INSERT INTO "fillers" VALUES('n-2acb87c6ce1617',2,'library',1,NULL);
INSERT INTO "fillers" VALUES('n-2acb87c6ce1617',2,'reporter',1,NULL);
INSERT INTO "fillers" VALUES('n-2acb87c6ce1617',2,'she',1,NULL);
CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    construction_id TEXT NOT NULL REFERENCES constructions,
    example_id TEXT REFERENCES examples,
    decision TEXT NOT NULL CHECK (decision IN ('', 'accept', 'reject')),
    note TEXT NOT NULL,
    made TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);
INSERT INTO "history" VALUES(1,'n-2acb87c6ce1617','e-139a1cf360109b','reject','','2027-01-04 18:04:20');
INSERT INTO "history" VALUES(2,'n-2acb87c6ce1617','e-1399e01e09cc80','accept','','2027-01-04 18:04:20');
INSERT INTO "history" VALUES(3,'n-2acb87c6ce1617',NULL,'accept','','2027-01-04 18:04:20');
INSERT INTO "history" VALUES(4,'c-b781b184ba10a6',NULL,'reject','','2027-01-04 18:04:20');
INSERT INTO "history" VALUES(5,'c-addaaf2c3c4aa8',NULL,'reject','','2027-01-04 18:04:20');
INSERT INTO "history" VALUES(6,'c-055603baa29bcb',NULL,'accept','Formal too','2027-01-04 18:04:20');
INSERT INTO "history" VALUES(7,'c-055603baa29bcb','e-51d62613eada4c','accept','Good one','2027-01-04 18:04:20');
INSERT INTO "history" VALUES(8,'c-8a44985a48a5c0',NULL,'reject','','2027-01-04 18:04:20');
INSERT INTO "history" VALUES(9,'c-7ea55fa1790448',NULL,'accept','','2027-01-04 18:04:20');
INSERT INTO "history" VALUES(10,'c-7ea55fa1790448','e-0e38a234fe34bd','accept','','2027-01-04 18:04:20');
INSERT INTO "history" VALUES(11,'c-b781b184ba10a6',NULL,'accept','','2027-01-04 18:04:20');
CREATE TABLE marks (
    search TEXT NOT NULL,
    sent_id TEXT NOT NULL,
    words TEXT NOT NULL,
    sentence TEXT NOT NULL,
    label INTEGER NOT NULL CHECK (label IN (0, 1)),
    PRIMARY KEY (search, sent_id, words, sentence)
);
INSERT INTO "marks" VALUES('{"q": "pattern { V [lemma=give]; V -[iobj]-> R }"}','en-005','4 5','Officials didn''t ⟦give⟧ ⟦reporters⟧ any details on Monday.',1);
INSERT INTO "marks" VALUES('{"q": "pattern { V [lemma=give]; V -[iobj]-> R }"}','en-018','3 5','The judge ⟦gave⟧ both ⟦companies⟧ thirty days.',0);
CREATE TABLE schematic_constructions (
    id TEXT PRIMARY KEY,
    construction TEXT NOT NULL
);
INSERT INTO "schematic_constructions" VALUES('s-bbb5c5928c3bee','nsubj V iobj obj');
INSERT INTO "schematic_constructions" VALUES('s-0ee7aef72f54dd','nsubj V obj obl+to');
INSERT INTO "schematic_constructions" VALUES('s-31dfbc761ce95d','nsubj V obj obl+on');
INSERT INTO "schematic_constructions" VALUES('s-5cc14d30c9f532','nsubj V obj obl+into');
INSERT INTO "schematic_constructions" VALUES('s-fc2b8dda98c1ff','nsubj V iobj ccomp');
INSERT INTO "schematic_constructions" VALUES('s-91509da24cd960','nsubj V iobj obl+about');
INSERT INTO "schematic_constructions" VALUES('s-d5fcd8245e8100','nsubj V iobj xcomp+inf');
INSERT INTO "schematic_constructions" VALUES('s-f63704abd0be2a','nsubj V obl+on');
CREATE TABLE slots (
    construction_id TEXT NOT NULL REFERENCES constructions,
    position INTEGER NOT NULL,
    slot TEXT NOT NULL,
    label TEXT NOT NULL,
    PRIMARY KEY (construction_id, position)
);
INSERT INTO "slots" VALUES('c-b781b184ba10a6',1,'nsubj','sb/sth');
INSERT INTO "slots" VALUES('c-b781b184ba10a6',2,'iobj','sb');
INSERT INTO "slots" VALUES('c-b781b184ba10a6',3,'obj','sb/sth');
INSERT INTO "slots" VALUES('c-1e1b8a422247b6',1,'nsubj','sb/sth');
INSERT INTO "slots" VALUES('c-1e1b8a422247b6',2,'obj','sb/sth');
INSERT INTO "slots" VALUES('c-1e1b8a422247b6',3,'obl+to','to sb/sth');
INSERT INTO "slots" VALUES('c-addaaf2c3c4aa8',1,'nsubj','sb/sth');
INSERT INTO "slots" VALUES('c-addaaf2c3c4aa8',2,'obj','sb/sth');
INSERT INTO "slots" VALUES('c-addaaf2c3c4aa8',3,'obl+on','on sb/sth');
INSERT INTO "slots" VALUES('c-51ce5616563db5',1,'nsubj','sb/sth');
INSERT INTO "slots" VALUES('c-51ce5616563db5',2,'obj','sb/sth');
INSERT INTO "slots" VALUES('c-51ce5616563db5',3,'obl+into','into sb/sth');
INSERT INTO "slots" VALUES('c-055603baa29bcb',1,'nsubj','sb/sth');
INSERT INTO "slots" VALUES('c-055603baa29bcb',2,'iobj','sb');
INSERT INTO "slots" VALUES('c-055603baa29bcb',3,'ccomp','that ...');
INSERT INTO "slots" VALUES('c-976b3168b42c51',1,'nsubj','sb/sth');
INSERT INTO "slots" VALUES('c-976b3168b42c51',2,'iobj','sb');
INSERT INTO "slots" VALUES('c-976b3168b42c51',3,'obj','sb/sth');
INSERT INTO "slots" VALUES('c-e4955ccd9633ac',1,'nsubj','sb/sth');
INSERT INTO "slots" VALUES('c-e4955ccd9633ac',2,'iobj','sb');
INSERT INTO "slots" VALUES('c-e4955ccd9633ac',3,'obl+about','about sb/sth');
INSERT INTO "slots" VALUES('c-8a44985a48a5c0',1,'nsubj','sb/sth');
INSERT INTO "slots" VALUES('c-8a44985a48a5c0',2,'iobj','sb');
INSERT INTO "slots" VALUES('c-8a44985a48a5c0',3,'xcomp+inf','(to) do');
INSERT INTO "slots" VALUES('n-2acb87c6ce1617',1,'V','V');
INSERT INTO "slots" VALUES('n-2acb87c6ce1617',2,'R','R');
INSERT INTO "slots" VALUES('c-7ea55fa1790448',1,'nsubj','sb/sth');
INSERT INTO "slots" VALUES('c-7ea55fa1790448',2,'obl+on','on sb/sth');
CREATE TABLE spans (
    example_id TEXT NOT NULL REFERENCES examples,
    role TEXT NOT NULL,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    PRIMARY KEY (example_id, start, end, role)
);
INSERT INTO "spans" VALUES('e-1d9e6821951367','nsubj',4,7);
INSERT INTO "spans" VALUES('e-1d9e6821951367','V',8,12);
INSERT INTO "spans" VALUES('e-1d9e6821951367','iobj',13,15);
INSERT INTO "spans" VALUES('e-1d9e6821951367','obj',16,22);
INSERT INTO "spans" VALUES('e-a6450f61f46a3e','nsubj',0,3);
INSERT INTO "spans" VALUES('e-a6450f61f46a3e','V',4,8);
INSERT INTO "spans" VALUES('e-a6450f61f46a3e','iobj',9,12);
INSERT INTO "spans" VALUES('e-a6450f61f46a3e','obj',13,22);
INSERT INTO "spans" VALUES('e-cb8d563eb0cea2','nsubj',0,1);
INSERT INTO "spans" VALUES('e-cb8d563eb0cea2','V',5,9);
INSERT INTO "spans" VALUES('e-cb8d563eb0cea2','iobj',10,13);
INSERT INTO "spans" VALUES('e-cb8d563eb0cea2','obj',14,23);
INSERT INTO "spans" VALUES('e-17dbf5da1eaca9','nsubj',0,11);
INSERT INTO "spans" VALUES('e-17dbf5da1eaca9','V',17,21);
INSERT INTO "spans" VALUES('e-17dbf5da1eaca9','iobj',22,29);
INSERT INTO "spans" VALUES('e-17dbf5da1eaca9','obj',30,41);
INSERT INTO "spans" VALUES('e-91f602019643ec','nsubj',0,13);
INSERT INTO "spans" VALUES('e-91f602019643ec','V',26,30);
INSERT INTO "spans" VALUES('e-91f602019643ec','iobj',31,33);
INSERT INTO "spans" VALUES('e-91f602019643ec','obj',34,40);
INSERT INTO "spans" VALUES('e-934ddae8508707','nsubj',4,7);
INSERT INTO "spans" VALUES('e-934ddae8508707','V',8,12);
INSERT INTO "spans" VALUES('e-934ddae8508707','obj',13,24);
INSERT INTO "spans" VALUES('e-934ddae8508707','obl+to',25,39);
INSERT INTO "spans" VALUES('e-df695d6e1ed2f9','nsubj',0,10);
INSERT INTO "spans" VALUES('e-df695d6e1ed2f9','V',11,15);
INSERT INTO "spans" VALUES('e-df695d6e1ed2f9','obj',16,28);
INSERT INTO "spans" VALUES('e-df695d6e1ed2f9','obl+to',29,46);
INSERT INTO "spans" VALUES('e-87f914a7fbc5ea','nsubj',0,2);
INSERT INTO "spans" VALUES('e-87f914a7fbc5ea','V',11,15);
INSERT INTO "spans" VALUES('e-87f914a7fbc5ea','obj',16,31);
INSERT INTO "spans" VALUES('e-87f914a7fbc5ea','obl+to',32,49);
INSERT INTO "spans" VALUES('e-d986404a9e9097','nsubj',0,2);
INSERT INTO "spans" VALUES('e-d986404a9e9097','V',3,7);
INSERT INTO "spans" VALUES('e-d986404a9e9097','obj',8,21);
INSERT INTO "spans" VALUES('e-d986404a9e9097','obl+to',22,35);
INSERT INTO "spans" VALUES('e-edb45977e0e513','nsubj',0,16);
INSERT INTO "spans" VALUES('e-edb45977e0e513','V',21,26);
INSERT INTO "spans" VALUES('e-edb45977e0e513','obj',27,35);
INSERT INTO "spans" VALUES('e-edb45977e0e513','obl+to',36,50);
INSERT INTO "spans" VALUES('e-fa810c8af89243','nsubj',0,8);
INSERT INTO "spans" VALUES('e-fa810c8af89243','V',14,17);
INSERT INTO "spans" VALUES('e-fa810c8af89243','obj',18,26);
INSERT INTO "spans" VALUES('e-fa810c8af89243','obl+into',27,40);
INSERT INTO "spans" VALUES('e-6d8fc14b91d9d0','nsubj',0,9);
INSERT INTO "spans" VALUES('e-6d8fc14b91d9d0','V',10,13);
INSERT INTO "spans" VALUES('e-6d8fc14b91d9d0','obj',14,27);
INSERT INTO "spans" VALUES('e-6d8fc14b91d9d0','obl+into',28,44);
INSERT INTO "spans" VALUES('e-a5c9a290e3d0ab','nsubj',0,8);
INSERT INTO "spans" VALUES('e-a5c9a290e3d0ab','V',9,12);
INSERT INTO "spans" VALUES('e-a5c9a290e3d0ab','obj',13,21);
INSERT INTO "spans" VALUES('e-a5c9a290e3d0ab','obl+into',22,41);
INSERT INTO "spans" VALUES('e-85982d782a65bf','nsubj',0,14);
INSERT INTO "spans" VALUES('e-85982d782a65bf','V',19,22);
INSERT INTO "spans" VALUES('e-85982d782a65bf','obj',23,33);
INSERT INTO "spans" VALUES('e-85982d782a65bf','obl+into',34,55);
INSERT INTO "spans" VALUES('e-7861baf120fda1','nsubj',0,9);
INSERT INTO "spans" VALUES('e-7861baf120fda1','V',10,13);
INSERT INTO "spans" VALUES('e-7861baf120fda1','obj',14,24);
INSERT INTO "spans" VALUES('e-7861baf120fda1','obl+into',25,43);
INSERT INTO "spans" VALUES('e-536c21f9c64727','nsubj',6,9);
INSERT INTO "spans" VALUES('e-536c21f9c64727','V',10,13);
INSERT INTO "spans" VALUES('e-536c21f9c64727','obj',14,21);
INSERT INTO "spans" VALUES('e-536c21f9c64727','obl+on',22,33);
INSERT INTO "spans" VALUES('e-27316ea34aeff8','nsubj',0,12);
INSERT INTO "spans" VALUES('e-27316ea34aeff8','V',13,16);
INSERT INTO "spans" VALUES('e-27316ea34aeff8','obj',17,24);
INSERT INTO "spans" VALUES('e-27316ea34aeff8','obl+on',25,37);
INSERT INTO "spans" VALUES('e-2952ae12215f90','nsubj',0,2);
INSERT INTO "spans" VALUES('e-2952ae12215f90','V',13,16);
INSERT INTO "spans" VALUES('e-2952ae12215f90','obj',17,25);
INSERT INTO "spans" VALUES('e-2952ae12215f90','obl+on',26,38);
INSERT INTO "spans" VALUES('e-f562883ab93fa5','nsubj',0,10);
INSERT INTO "spans" VALUES('e-f562883ab93fa5','V',11,14);
INSERT INTO "spans" VALUES('e-f562883ab93fa5','obj',15,28);
INSERT INTO "spans" VALUES('e-f562883ab93fa5','obl+on',29,42);
INSERT INTO "spans" VALUES('e-a5350f618d87d0','nsubj',0,10);
INSERT INTO "spans" VALUES('e-a5350f618d87d0','V',11,15);
INSERT INTO "spans" VALUES('e-a5350f618d87d0','obj',16,30);
INSERT INTO "spans" VALUES('e-a5350f618d87d0','obl+on',31,46);
INSERT INTO "spans" VALUES('e-33fc9aad2531b3','nsubj',0,7);
INSERT INTO "spans" VALUES('e-33fc9aad2531b3','V',8,12);
INSERT INTO "spans" VALUES('e-33fc9aad2531b3','iobj',13,23);
INSERT INTO "spans" VALUES('e-33fc9aad2531b3','ccomp',24,47);
INSERT INTO "spans" VALUES('e-e49d82b08ddb65','nsubj',11,14);
INSERT INTO "spans" VALUES('e-e49d82b08ddb65','V',15,19);
INSERT INTO "spans" VALUES('e-e49d82b08ddb65','iobj',20,22);
INSERT INTO "spans" VALUES('e-e49d82b08ddb65','ccomp',23,35);
INSERT INTO "spans" VALUES('e-c8510609ece210','nsubj',0,12);
INSERT INTO "spans" VALUES('e-c8510609ece210','V',13,17);
INSERT INTO "spans" VALUES('e-c8510609ece210','iobj',18,27);
INSERT INTO "spans" VALUES('e-c8510609ece210','ccomp',28,53);
INSERT INTO "spans" VALUES('e-51d62613eada4c','nsubj',0,1);
INSERT INTO "spans" VALUES('e-51d62613eada4c','V',2,6);
INSERT INTO "spans" VALUES('e-51d62613eada4c','iobj',7,10);
INSERT INTO "spans" VALUES('e-51d62613eada4c','ccomp',11,27);
INSERT INTO "spans" VALUES('e-7140c415bfd8d2','nsubj',0,3);
INSERT INTO "spans" VALUES('e-7140c415bfd8d2','V',4,8);
INSERT INTO "spans" VALUES('e-7140c415bfd8d2','iobj',9,12);
INSERT INTO "spans" VALUES('e-7140c415bfd8d2','ccomp',13,37);
INSERT INTO "spans" VALUES('e-0319eb91e04298','nsubj',4,7);
INSERT INTO "spans" VALUES('e-0319eb91e04298','V',8,12);
INSERT INTO "spans" VALUES('e-0319eb91e04298','iobj',13,15);
INSERT INTO "spans" VALUES('e-0319eb91e04298','obj',16,24);
INSERT INTO "spans" VALUES('e-6f72d51706628e','nsubj',0,12);
INSERT INTO "spans" VALUES('e-6f72d51706628e','V',21,25);
INSERT INTO "spans" VALUES('e-6f72d51706628e','iobj',26,39);
INSERT INTO "spans" VALUES('e-6f72d51706628e','obj',40,49);
INSERT INTO "spans" VALUES('e-e1c75f97f8fa4c','nsubj',0,2);
INSERT INTO "spans" VALUES('e-e1c75f97f8fa4c','V',9,13);
INSERT INTO "spans" VALUES('e-e1c75f97f8fa4c','iobj',14,20);
INSERT INTO "spans" VALUES('e-e1c75f97f8fa4c','obj',21,34);
INSERT INTO "spans" VALUES('e-7374726d4e4da3','nsubj',0,2);
INSERT INTO "spans" VALUES('e-7374726d4e4da3','V',3,7);
INSERT INTO "spans" VALUES('e-7374726d4e4da3','iobj',8,10);
INSERT INTO "spans" VALUES('e-7374726d4e4da3','obj',11,26);
INSERT INTO "spans" VALUES('e-f74dd33aa0e587','nsubj',13,25);
INSERT INTO "spans" VALUES('e-f74dd33aa0e587','V',26,30);
INSERT INTO "spans" VALUES('e-f74dd33aa0e587','iobj',31,35);
INSERT INTO "spans" VALUES('e-f74dd33aa0e587','obj',36,43);
INSERT INTO "spans" VALUES('e-664e5921bce679','nsubj',5,8);
INSERT INTO "spans" VALUES('e-664e5921bce679','V',9,13);
INSERT INTO "spans" VALUES('e-664e5921bce679','iobj',14,26);
INSERT INTO "spans" VALUES('e-664e5921bce679','obl+about',27,44);
INSERT INTO "spans" VALUES('e-c31d769807b6f0','nsubj',0,13);
INSERT INTO "spans" VALUES('e-c31d769807b6f0','V',14,18);
INSERT INTO "spans" VALUES('e-c31d769807b6f0','iobj',19,31);
INSERT INTO "spans" VALUES('e-c31d769807b6f0','obl+about',32,54);
INSERT INTO "spans" VALUES('e-e1443906f36f46','nsubj',16,18);
INSERT INTO "spans" VALUES('e-e1443906f36f46','V',19,23);
INSERT INTO "spans" VALUES('e-e1443906f36f46','iobj',24,32);
INSERT INTO "spans" VALUES('e-e1443906f36f46','obl+about',33,48);
INSERT INTO "spans" VALUES('e-69e807dd535339','nsubj',0,11);
INSERT INTO "spans" VALUES('e-69e807dd535339','V',20,24);
INSERT INTO "spans" VALUES('e-69e807dd535339','iobj',25,38);
INSERT INTO "spans" VALUES('e-69e807dd535339','obl+about',39,54);
INSERT INTO "spans" VALUES('e-7660e0a28502c6','nsubj',0,9);
INSERT INTO "spans" VALUES('e-7660e0a28502c6','V',10,14);
INSERT INTO "spans" VALUES('e-7660e0a28502c6','iobj',15,26);
INSERT INTO "spans" VALUES('e-7660e0a28502c6','obl+about',27,41);
INSERT INTO "spans" VALUES('e-7b087dbc480978','nsubj',0,9);
INSERT INTO "spans" VALUES('e-7b087dbc480978','V',10,14);
INSERT INTO "spans" VALUES('e-7b087dbc480978','iobj',15,17);
INSERT INTO "spans" VALUES('e-7b087dbc480978','xcomp+inf',18,25);
INSERT INTO "spans" VALUES('e-afa9c10ef0e520','nsubj',0,10);
INSERT INTO "spans" VALUES('e-afa9c10ef0e520','V',18,23);
INSERT INTO "spans" VALUES('e-afa9c10ef0e520','iobj',24,26);
INSERT INTO "spans" VALUES('e-afa9c10ef0e520','xcomp+inf',27,35);
INSERT INTO "spans" VALUES('e-dd9ea478c9f575','nsubj',0,6);
INSERT INTO "spans" VALUES('e-dd9ea478c9f575','V',7,11);
INSERT INTO "spans" VALUES('e-dd9ea478c9f575','iobj',12,19);
INSERT INTO "spans" VALUES('e-dd9ea478c9f575','xcomp+inf',20,39);
INSERT INTO "spans" VALUES('e-5335833eff92b9','nsubj',0,9);
INSERT INTO "spans" VALUES('e-5335833eff92b9','V',10,14);
INSERT INTO "spans" VALUES('e-5335833eff92b9','iobj',15,23);
INSERT INTO "spans" VALUES('e-5335833eff92b9','xcomp+inf',24,45);
INSERT INTO "spans" VALUES('e-16e70d2236e27d','V',7,11);
INSERT INTO "spans" VALUES('e-16e70d2236e27d','iobj',12,24);
INSERT INTO "spans" VALUES('e-16e70d2236e27d','xcomp+inf',25,35);
INSERT INTO "spans" VALUES('e-be11eaa5754e35','V',8,12);
INSERT INTO "spans" VALUES('e-be11eaa5754e35','R',13,15);
INSERT INTO "spans" VALUES('e-304337dd8539c7','V',4,8);
INSERT INTO "spans" VALUES('e-304337dd8539c7','R',9,12);
INSERT INTO "spans" VALUES('e-c77007e321d2c6','V',6,10);
INSERT INTO "spans" VALUES('e-c77007e321d2c6','R',15,18);
INSERT INTO "spans" VALUES('e-59d3d745f5054f','V',17,21);
INSERT INTO "spans" VALUES('e-59d3d745f5054f','R',22,29);
INSERT INTO "spans" VALUES('e-1399e01e09cc80','V',17,21);
INSERT INTO "spans" VALUES('e-1399e01e09cc80','R',22,31);
INSERT INTO "spans" VALUES('e-139a1cf360109b','V',10,14);
INSERT INTO "spans" VALUES('e-139a1cf360109b','R',20,29);
CREATE TABLE verbs (
    id TEXT PRIMARY KEY,
    verb TEXT NOT NULL UNIQUE,
    expression_of TEXT REFERENCES verbs DEFERRABLE INITIALLY DEFERRED,
    clauses INTEGER NOT NULL DEFAULT 0
);
INSERT INTO "verbs" VALUES('v-0895a532e404a5','give',NULL,28);
INSERT INTO "verbs" VALUES('v-373cb2c6d4fe27','put',NULL,25);
INSERT INTO "verbs" VALUES('v-879915cfdc2cb4','tell',NULL,25);
INSERT INTO "verbs" VALUES('v-d05c4354368a97','depend',NULL,0);
CREATE INDEX constructions_by_verb ON constructions (verb_id);
CREATE INDEX examples_by_construction ON examples (construction_id);
CREATE VIEW decisions AS
SELECT coalesce(example_id, construction_id) AS item_id, construction_id, decision, note, max(id) AS revision
FROM history GROUP BY item_id;
COMMIT;
