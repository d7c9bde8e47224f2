package io.lading.internal.load;

import io.lading.ProgressListener;
import io.lading.internal.job.Job;
import io.lading.internal.load.prepare.Run;
import io.lading.internal.load.prepare.Site;
import io.lading.internal.server.ServerException;
import java.util.List;

/** What a job would find on its server. Asking writes nothing. */
public record Outlook(boolean tableExists, boolean keepsLedger) {
    public static Outlook of(Job job) {
        try (Run run = new Run(job, ProgressListener.NONE)) {
            run.findInput(List::of);
            try (Site site = Site.open(run)) {
                return new Outlook(
                        site.catalog().exists(run.table()), site.ledger().isAvailable());
            }
        } catch (ServerException e) {
            throw e.explained();
        }
    }
}
