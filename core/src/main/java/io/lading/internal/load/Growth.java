package io.lading.internal.load;

import static java.util.Objects.requireNonNull;

import io.lading.LadingException;
import io.lading.Reject;
import io.lading.Step;
import io.lading.internal.job.AftermathException;
import io.lading.internal.load.prepare.Cargo;
import io.lading.internal.load.prepare.Checked;
import io.lading.internal.load.prepare.Fitting;
import io.lading.internal.load.prepare.Run;
import io.lading.internal.load.prepare.Site;
import io.lading.internal.mapping.evolve.Evolution;
import io.lading.internal.server.ServerException;
import io.lading.internal.server.Table;
import io.lading.internal.write.table.Ddl;
import java.util.List;

/** {@code --evolve}: makes an existing table fit the input before the load begins, or says how that would be done. */
record Growth(Run run) {
    /** Returns a sentence for each change. The table is altered only once every value is known to fit it. */
    List<String> apply() {
        if (!run.mayEvolve()) {
            return List.of();
        }
        try (Site site = Site.open(run)) {
            site.awaitTurn(run, false);
            return run.surveyingIfNeeded(() -> apply(site));
        } catch (ServerException e) {
            throw e.explained();
        } finally {
            run.stopEvolving();
        }
    }

    private List<String> apply(Site site) {
        if (!site.catalog().exists(run.table())) {
            return List.of();
        }
        Cargo cargo = Cargo.of(run, site, false);
        Evolution evolution = requireNonNull(cargo.evolution());
        if (evolution.statement() != null) {
            cargo.requireNeededColumns();
            new Checked(run, cargo, site.session().flavor(), List.of())
                    .check(List.of(), run.job().writing().maxRejects())
                    .close();
            run.listener().step(Step.ALTERING_TABLE, 0);
            Ddl.patiently(site.session(), evolution.statement());
        }
        return evolution.notes();
    }

    /** A refusal with the ALTER TABLE that would have let its rows in, if there is one. */
    LadingException advise(LadingException refusal, List<Reject> rejects) {
        if (run.job().writing().evolve() || rejects.stream().allMatch(reject -> reject.column() == null)) {
            return refusal;
        }
        try (Site site = Site.open(run)) {
            Table table = site.catalog().read(run.table());
            boolean mayHelp = table != null
                    && rejects.stream()
                            .map(reject -> reject.column() == null ? null : table.column(reject.column()))
                            .anyMatch(column -> column != null && Evolution.canWiden(column, table));
            String advice = mayHelp
                    ? run.surveyingIfNeeded(() -> Fitting.of(run, site, table).evolutionAdvice())
                    : "";
            return new AftermathException(refusal.kind(), refusal.getMessage() + advice, refusal);
        } catch (ServerException | LadingException e) {
            return refusal;
        }
    }
}
