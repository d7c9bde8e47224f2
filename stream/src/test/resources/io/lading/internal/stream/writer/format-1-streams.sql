CREATE TABLE `_lading_ledger` (
  `table_name` varchar(64) NOT NULL,
  `entry` varchar(80) CHARACTER SET ascii COLLATE ascii_general_ci NOT NULL,
  `load_id` char(16) CHARACTER SET ascii COLLATE ascii_general_ci NOT NULL,
  `version` int(11) NOT NULL,
  `open` tinyint(1) NOT NULL,
  `changed_at` datetime(6) NOT NULL,
  `body` mediumtext NOT NULL,
  PRIMARY KEY (`table_name`,`entry`,`load_id`),
  KEY `load_id` (`load_id`),
  KEY `open` (`open`,`changed_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin COMMENT='Lading''s record of loads';
INSERT INTO _lading_ledger VALUES ('', 'stream:0e271dfd7734cf9f', '3abdb32e31e7637b', 1, 0, '2026-12-31 11:07:01.404046', '{"stream":"stream jsonl upsert mirror","partition":"lines 3fd8fb26b4d41cf2","epoch":1,"offset":-1,"mark":"","ahead":["1b558f9e8f7191f7:40:028000000c:3371e940160863ca"],"filled":["mirror"],"emptied":[],"wrote_at":1798715221403}');
INSERT INTO _lading_ledger VALUES ('', 'stream:0e271dfd7734cf9f', '747e68e6a6e2c74e', 1, 0, '2026-12-31 11:07:04.871721', '{"stream":"stream jsonl insert log","partition":"lines 3fd8fb26b4d41cf2","epoch":1,"offset":12,"mark":"c390e8b06ab1087f","ahead":[],"filled":["log"],"emptied":[],"wrote_at":1798715224871}');
CREATE TABLE `mirror` (
  `id` int(11) NOT NULL,
  `v` int(11) DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO mirror VALUES (1, 6), (2, 12), (3, 18), (4, 24), (5, 30), (6, 36), (7, 1), (8, 7), (9, 13), (10, 19), (11, 25), (12, 31);
CREATE TABLE `log` (
  `id` int(11) DEFAULT NULL,
  `v` int(11) DEFAULT NULL,
  `day` varchar(9) DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO log VALUES (7, 1, 'mon'), (14, 2, 'mon'), (21, 3, 'mon'), (28, 4, 'mon'), (35, 5, 'mon'), (1, 6, 'mon'), (8, 7, 'mon'), (15, 8, 'mon'), (22, 9, 'mon'), (29, 10, 'mon'), (36, 11, 'mon'), (2, 12, 'mon');
