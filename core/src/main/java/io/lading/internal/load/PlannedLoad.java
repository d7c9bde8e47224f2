package io.lading.internal.load;

import io.lading.internal.load.context.TargetConnection;
import io.lading.internal.load.plan.Plan;
import io.lading.internal.load.references.JobTable;
import io.lading.internal.load.resume.ProgressFinder;
import io.lading.internal.load.resume.ResumePoint;

/** A table's load that has a plan, and has not read its rows yet. */
record PlannedLoad(TableLoad table, TargetConnection target, Plan plan, ResumePoint resume, ProgressFinder progress)
        implements GroupAttempts.OfTable {
    JobTable asJobTable() {
        return new JobTable(table.context(), target, resume.input());
    }
}
