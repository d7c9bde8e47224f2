package io.lading.endtoend.commands;

import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

class RejectsCommandTest {
    @TempDir
    Path folder;

    @OnMariaDb
    void thePrintedCommandLoadsTheRepairedRowsAsTheirFileWould(TestDatabase database) throws IOException {
        database.execute("CREATE TABLE t (id INT PRIMARY KEY, price DECIMAL(8,3), origin TEXT, batch TEXT)");
        LadingRunner lading = LadingRunner.on(database, folder);
        String file = lading.file("Ann's prices.csv", "id;price\n1;0,5\nx;1,250\n");
        String command = lading.load(
                        file,
                        "--table",
                        "t",
                        "--mode",
                        "overwrite",
                        "--max-rejects",
                        "1",
                        "--format",
                        "csv",
                        "--set",
                        "origin=@file",
                        "--set",
                        "batch=$7 a")
                .exits(0)
                .text("rejects_command");
        Path rejects = folder.resolve("rejects/Ann's prices.csv");
        Files.writeString(rejects, Files.readString(rejects).replace("x;", "2;"));

        TextCommands.paste(lading, command).exits(0);

        assertThat(LadingRunner.rows(database, "SELECT * FROM t ORDER BY id"))
                .containsExactly("1|0.500|" + file + "|$7 a", "2|1.250|" + file + "|$7 a");
    }

    @OnMariaDb
    void anEscapeThatWasDataInTheFileIsDataInItsRejects(TestDatabase database) throws IOException {
        database.execute("CREATE TABLE t (id INT PRIMARY KEY, path TEXT)");
        LadingRunner lading = LadingRunner.on(database, folder);
        String file = lading.file("t.csv", "id,path\n1,a\\,b\nx,C:\\new\n");
        String command = lading.load(file, "--escape", "\\", "--escape-marks-only", "--max-rejects", "1")
                .exits(0)
                .text("rejects_command");
        Path rejects = folder.resolve("rejects/t.csv");
        Files.writeString(rejects, Files.readString(rejects).replace("x,", "2,"));

        TextCommands.paste(lading, command).exits(0);

        assertThat(LadingRunner.rows(database, "SELECT * FROM t ORDER BY id")).containsExactly("1|a,b", "2|C:\\new");
    }

    @OnMariaDb
    void theRepairedRowsOfASliceGoIntoThatSliceAlone(TestDatabase database) throws IOException {
        LadingRunner lading = LadingRunner.on(database, folder);
        for (String mode : List.of("overwrite", "sync")) {
            for (boolean hasDay : List.of(false, true)) {
                String table = mode + hasDay;
                database.execute("CREATE TABLE " + table + " (day CHAR(3), id INT, n INT, tag TEXT, UNIQUE (day, id))");
                database.execute("INSERT INTO " + table + " VALUES ('mon', 2, 0, 'old')");
                String file = lading.file(table + ".csv", hasDay ? "id,n,day\n1,1,tue\n2,x,tue\n" : "id,n\n1,1\n2,x\n");
                String command = lading.load(
                                file,
                                "--mode=" + mode,
                                "--key=id",
                                "--where=day=tue",
                                "--set=tag=new",
                                "--max-rejects",
                                "1")
                        .exits(0)
                        .text("rejects_command");
                Path rejects = folder.resolve("rejects/" + table + ".csv");
                Files.writeString(rejects, Files.readString(rejects).replace("2,x", "2,2"));

                TextCommands.paste(lading, command).exits(0);

                assertThat(LadingRunner.rows(database, "SELECT * FROM " + table + " ORDER BY day, id"))
                        .containsExactly("mon|2|0|old", "tue|1|1|new", "tue|2|2|new");
            }
        }
    }

    @OnMariaDb
    void aRepairedRowTakesThePlaceOfItsOlderSelf(TestDatabase database) throws IOException {
        database.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, n INT)",
                "CREATE TABLE child (id INT, FOREIGN KEY (id) REFERENCES t (id))",
                "INSERT INTO t VALUES (2, 0)");
        LadingRunner lading = LadingRunner.on(database, folder);
        String file = lading.file("t.jsonl", "{\"id\":1,\"n\":1,\"junk\":0}\n{\"id\":2,\"n\":1.5}\n");
        String command = lading.load(file, "--mode", "overwrite", "--exclude", "junk", "--max-rejects", "1")
                .exits(0)
                .text("rejects_command");
        Path rejects = folder.resolve("rejects/t.jsonl");
        Files.writeString(rejects, Files.readString(rejects).replace("1.5", "2"));

        TextCommands.paste(lading, command).exits(0);

        assertThat(LadingRunner.rows(database, "SELECT * FROM t ORDER BY id")).containsExactly("1|1", "2|2");
    }

    @OnMariaDb
    void noCommandStoresTheLinesOfTheCopy(TestDatabase database) {
        database.execute("CREATE TABLE t (id INT, place INT)");
        LadingRunner lading = LadingRunner.on(database, folder);
        String file = lading.file("t.csv", "id\n1\n2\nx\n");
        String rejects = folder.resolve("bad").toString();

        assertThat(TextCommands.call(
                                lading,
                                "load",
                                file,
                                "--set",
                                "place=@line",
                                "--max-rejects",
                                "1",
                                "--rejects",
                                rejects)
                        .exits(0)
                        .out())
                .contains("give them a field for place", "lading load")
                .doesNotContain("@line");
        assertThat(lading.load(file, "--set", "place=@line", "--max-rejects", "1", "--again")
                        .exits(0)
                        .json())
                .containsEntry("rejects_command", null);
    }
}
