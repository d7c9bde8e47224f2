package io.lading.endtoend;

import io.lading.testkit.TestDatabase;
import java.nio.file.Path;

/** The kinds of account that lead a load down different paths. */
enum Accounts {
    ROOT,
    /** It cannot see foreign keys from other databases, so no work table replaces a table. */
    WHOLE_DATABASE,
    /** It has no ledger, temporary table or helper index, and on MySQL cannot see triggers. */
    FOUR_GRANTS;

    Lading on(TestDatabase database, Path folder, String table) {
        return switch (this) {
            case ROOT -> Lading.on(database, folder);
            case WHOLE_DATABASE -> Lading.asAccount(database, folder, "ALL ON *");
            case FOUR_GRANTS -> Lading.asAccount(database, folder, "SELECT, INSERT, UPDATE, DELETE ON " + table);
        };
    }
}
