package io.lading.internal.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hashing;
import io.lading.internal.server.ServerFacts;
import io.lading.spi.InputFile;
import java.time.Instant;
import java.util.HexFormat;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;

/** Short hashes of texts and files, as the ledger stores them. */
public final class Fingerprint {
    private Fingerprint() {}

    /** 16 hex digits. They are stored, so the function never changes. */
    public static String of(String text) {
        return of(text.getBytes(UTF_8));
    }

    public static String of(byte[] bytes) {
        return HexFormat.of().toHexDigits(Hashing.xxh3_64().hashBytesToLong(bytes));
    }

    /** A file's content, with the values that its {@code key=value} folders add to it. */
    public static String of(InputFile file) {
        return file.fingerprint()
                + (file.partition().isEmpty() ? "" : "-" + of(new TreeMap<>(file.partition()).toString()));
    }

    /** The name of a server-wide lock on one use of a table. */
    public static String lockName(ServerFacts facts, String table, String purpose) {
        return "lading:" + of(facts.database() + "\n" + facts.tableIdentity(table) + "\n" + purpose);
    }

    /** 16 hex digits that no other call gives. */
    public static String fresh() {
        return of(ThreadLocalRandom.current().nextLong() + " "
                + ProcessHandle.current().pid() + " " + Instant.now());
    }
}
