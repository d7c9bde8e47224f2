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
INSERT INTO _lading_ledger VALUES ('in_place', 'file:83:5568e1eb797e99e1eaa9b8fde230889c', '55b0c9428f0aaa3c', '1', '0', '2026-12-31 00:57:29.538637', '{}');
INSERT INTO _lading_ledger VALUES ('in_place', 'load', '13be2f6a73224a5c', '1', '1', '2026-12-31 00:57:29.765649', '{"run":"e321d4b3e73c4bb7","state":"WRITING","name":"","label":"","meaning":"c4d33e8efe7ad524","traces":["d866d57f44de2e79","1191503f1e9bfe7b"],"repeats":[],"seal":"","input":"second.csv","started":1798678649,"mode":"APPEND","work_table":0,"sort_key":["name","day","id"],"later_indexes":[],"rejects_folder":"/var/rejects","rows_before":-1,"removed":0}');
INSERT INTO _lading_ledger VALUES ('in_place', 'load', '55b0c9428f0aaa3c', '1', '0', '2026-12-31 00:57:29.540281', '{"run":"c8cb502bfa09e957","state":"DONE","name":"","label":"","meaning":"c4d33e8efe7ad524","traces":["5ba01b7e70e8a127","d548b20ef13317da"],"repeats":[],"seal":"","input":"first.csv","started":1798678649,"mode":"APPEND","work_table":0,"sort_key":[],"later_indexes":[],"rejects_folder":"/var/rejects","rows_before":-1,"removed":0}');
INSERT INTO _lading_ledger VALUES ('in_place', 'range:5bc82c36766cbd31', '13be2f6a73224a5c', '1', '0', '2026-12-31 00:57:29.815285', '{"first_file":0,"end_file":1,"after_key":"","after_position":-1,"through_key":"024e3000020fd04c0280000002","through_position":9223372036854775807,"digest":-7072790745068232790,"sum":-6781336308239234823,"inserted":4,"updated":0,"deleted":0,"skipped":0,"rejected":0,"turned_away":0}');
INSERT INTO _lading_ledger VALUES ('in_place', 'range:5bc82c36766cbd31', '55b0c9428f0aaa3c', '1', '0', '2026-12-31 00:57:29.531920', '{"first_file":0,"end_file":1,"after_key":"","after_position":-1,"through_key":"","through_position":32,"digest":-7759864555359889220,"sum":-7759864555359889220,"inserted":1,"updated":0,"deleted":0,"skipped":0,"rejected":0,"turned_away":0}');
INSERT INTO _lading_ledger VALUES ('swapped', 'load', '03143455bf59a0b1', '1', '1', '2026-12-31 00:57:29.940763', '{"run":"edb7e8b0151909a6","state":"WRITING","name":"","label":"","meaning":"c4d33e8efe7ad524","traces":["d866d57f44de2e79","1191503f1e9bfe7b"],"repeats":[],"seal":"","input":"second.csv","started":1798678649,"mode":"APPEND","work_table":1,"sort_key":["name","day","id"],"later_indexes":[],"rejects_folder":"/var/rejects","rows_before":-1,"removed":0}');
INSERT INTO _lading_ledger VALUES ('swapped', 'range:5bc82c36766cbd31', '03143455bf59a0b1', '1', '0', '2026-12-31 00:57:29.960286', '{"first_file":0,"end_file":1,"after_key":"","after_position":-1,"through_key":"024e3000020fd04c0280000002","through_position":9223372036854775807,"digest":-7072790745068232790,"sum":-6781336308239234823,"inserted":4,"updated":0,"deleted":0,"skipped":0,"rejected":0,"turned_away":0}');
CREATE TABLE `_lading_work_1acbc57142a615ed` (
  `name` varchar(9) NOT NULL,
  `day` date NOT NULL,
  `id` int(11) NOT NULL,
  `price` decimal(6,2) DEFAULT NULL,
  `share` double DEFAULT NULL,
  `at` datetime(3) DEFAULT NULL,
  `note` text DEFAULT NULL,
  PRIMARY KEY (`name`,`day`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO _lading_work_1acbc57142a615ed VALUES ('n0', '2024-02-10', '0', '6.50', '0.6', '2024-02-29 10:00:00.250000', NULL);
INSERT INTO _lading_work_1acbc57142a615ed VALUES ('n0', '2024-02-11', '-2', '4.50', '0.4', '2024-02-29 10:00:00.250000', NULL);
INSERT INTO _lading_work_1acbc57142a615ed VALUES ('n0', '2024-02-12', '-4', '2.50', '0.2', '2024-02-29 10:00:00.250000', NULL);
INSERT INTO _lading_work_1acbc57142a615ed VALUES ('n0', '2024-02-12', '2', '8.50', '0.8', '2024-02-29 10:00:00.250000', NULL);
CREATE TABLE `in_place` (
  `name` varchar(9) NOT NULL,
  `day` date NOT NULL,
  `id` int(11) NOT NULL,
  `price` decimal(6,2) DEFAULT NULL,
  `share` double DEFAULT NULL,
  `at` datetime(3) DEFAULT NULL,
  `note` text DEFAULT NULL,
  PRIMARY KEY (`name`,`day`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO in_place VALUES ('n0', '2024-02-10', '0', '6.50', '0.6', '2024-02-29 10:00:00.250000', NULL);
INSERT INTO in_place VALUES ('n0', '2024-02-11', '-2', '4.50', '0.4', '2024-02-29 10:00:00.250000', NULL);
INSERT INTO in_place VALUES ('n0', '2024-02-12', '-4', '2.50', '0.2', '2024-02-29 10:00:00.250000', NULL);
INSERT INTO in_place VALUES ('n0', '2024-02-12', '2', '8.50', '0.8', '2024-02-29 10:00:00.250000', NULL);
INSERT INTO in_place VALUES ('n0', '2024-02-12', '14', '20.50', '0.2', '2024-02-29 10:00:00.250000', NULL);
CREATE TABLE `swapped` (
  `name` varchar(9) NOT NULL,
  `day` date NOT NULL,
  `id` int(11) NOT NULL,
  `price` decimal(6,2) DEFAULT NULL,
  `share` double DEFAULT NULL,
  `at` datetime(3) DEFAULT NULL,
  `note` text DEFAULT NULL,
  PRIMARY KEY (`name`,`day`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
