package io.lading.harness;

import io.lading.testkit.TestDatabase;
import java.nio.file.Path;

/** The kinds of account that lead a load down different paths. */
public enum AccountKind {
    ROOT,
    /** It cannot see foreign keys from other databases, so no work table replaces a table. */
    WHOLE_DATABASE,
    /** It has no ledger, temporary table or helper index, and on MySQL cannot see triggers. */
    FOUR_GRANTS;

    public LadingRunner on(TestDatabase database, Path folder, String table) {
        return switch (this) {
            case ROOT -> LadingRunner.on(database, folder);
            case WHOLE_DATABASE -> LadingRunner.asAccount(database, folder, "ALL ON *");
            case FOUR_GRANTS -> LadingRunner.asAccount(database, folder, "SELECT, INSERT, UPDATE, DELETE ON " + table);
        };
    }
}
