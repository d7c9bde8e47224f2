package io.lading.internal.load;

import io.lading.LadingException;
import io.lading.RefusedException;
import io.lading.WrongCallException;
import io.lading.internal.load.prepare.Run;
import io.lading.internal.load.prepare.Site;
import io.lading.internal.server.ServerException;
import io.lading.internal.server.Sql;
import io.lading.internal.server.TableDefinition;

/** Leaves a job's staging table as Sqoop would. One transaction does its work, so no row passes through it. */
final class SqoopStagingTable {
    private SqoopStagingTable() {}

    static void check(Run run) {
        String name = run.job().sqoop().stagingTable();
        if (name == null) {
            return;
        }
        if (name.equalsIgnoreCase(run.table())) {
            throw new WrongCallException("--staging-table cannot be the table itself.");
        }
        try (Site site = Site.open(run)) {
            if (!site.catalog().exists(name)
                    || TableDefinition.read(site.session(), name).isView()) {
                throw new RefusedException("There is no staging table " + name + ".");
            }
            if (!run.job().sqoop().clearsStagingTable() && !site.catalog().isEmpty(name)) {
                throw new RefusedException(
                        "The staging table " + name + " is not empty. Empty it, or add --clear-staging-table.");
            }
        } catch (ServerException e) {
            throw e.explained();
        }
    }

    /** Comes last, so that a refused load changes nothing. A failure is only noted: a rerun would load again. */
    static void clear(Run run, Standing standing) {
        String name = run.job().sqoop().stagingTable();
        if (name == null || !run.job().sqoop().clearsStagingTable()) {
            return;
        }
        try (Site site = Site.open(run)) {
            if (!site.catalog().isEmpty(name)) {
                long rows =
                        site.session().execute("DELETE FROM " + Sql.quote(name)).rows();
                standing.note("Emptied the staging table " + name + "; rows that it had: " + rows + ".");
            }
        } catch (ServerException | LadingException e) {
            standing.note("The staging table " + name + " could not be emptied: " + e.getMessage());
        }
    }
}
