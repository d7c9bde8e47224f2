package io.lading.internal.load;

import static java.util.Objects.requireNonNull;

import io.lading.Bill;
import io.lading.LadingException;
import io.lading.MultiTableBill;
import io.lading.internal.job.Job;
import io.lading.internal.load.context.LoadContext;
import io.lading.internal.load.context.Resources;
import io.lading.internal.load.report.BillBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens the resources that a job's tables share, runs its {@link JobLoad}, and makes each table's bill. */
public final class JobLoader {
    private JobLoader() {}

    /**
     * Loads. A failure is part of a bill, and is not thrown.
     *
     * @param loaders one for each table, all for one database; the first one's job gives the tuning and the statements
     * @param extensions asked once for each table
     */
    public static MultiTableBill load(List<Loader> loaders, Supplier<LoadExtension> extensions) {
        long startNanos = System.nanoTime();
        Job first = loaders.get(0).job();
        JobProgress progress = new JobProgress(
                first.statements(), loaders.stream().map(Loader::givenTable).toList());
        List<Bill> bills = new ArrayList<>();
        List<String> notStarted = new ArrayList<>();
        List<TableLoad> tables = new ArrayList<>();
        try (Resources resources = new Resources(first, loaders.get(0).listener())) {
            try {
                Bill failure = open(
                        loaders,
                        resources,
                        (context, bill) -> tables.add(new TableLoad(context, extensions.get(), progress, bill)));
                if (failure != null) {
                    bills.add(failure);
                    loaders.stream()
                            .map(Loader::givenTable)
                            .filter(table -> !table.equals(failure.table()))
                            .forEach(notStarted::add);
                } else {
                    collect(new JobLoad(tables, resources, progress).run(), bills, notStarted);
                }
            } finally {
                tables.forEach(TableLoad::close);
            }
        }
        String stoppedAt = bills.stream()
                .filter(bill -> bill.failure() != null || bill.differs())
                .map(Bill::table)
                .reduce((earlier, later) -> later)
                .orElse(null);
        return new MultiTableBill(
                first.target().name(),
                bills,
                stoppedAt,
                notStarted,
                List.of(),
                Duration.ofNanos(System.nanoTime() - startNanos));
    }

    /** Finds each table's source. Returns the bill of the first that cannot be found, or null. */
    private static @Nullable Bill open(
            List<Loader> loaders, Resources resources, BiConsumer<LoadContext, BillBuilder> found) {
        for (Loader loader : loaders) {
            BillBuilder bill = new BillBuilder(loader.job(), loader.givenTable());
            try {
                LoadContext context = loader.context(resources);
                bill.setTable(context.table());
                bill.addNotes(context.source().notes());
                found.accept(context, bill);
            } catch (LadingException e) {
                return bill.build(e);
            }
        }
        return null;
    }

    /** The bill of the table at which the job stopped comes last. */
    private static void collect(List<TableLoad> tables, List<Bill> bills, List<String> notStarted) {
        TableLoad stopper =
                tables.stream().filter(TableLoad::hasFailed).findFirst().orElse(null);
        Bill stopperBill = stopper == null ? null : stopper.finalBill();
        for (TableLoad table : tables) {
            if (table.equals(stopper)) {
                continue;
            }
            if (stopperBill != null && !table.isDone() && !table.hasFailed()) {
                if (table.state().rowsCommitted() == 0 && table.state().removed() == 0) {
                    table.bill().discardRejects();
                    notStarted.add(table.context().table());
                    continue;
                }
                table.fail(new LadingException(
                        requireNonNull(stopperBill.failure()).kind(),
                        "The job stopped at table " + stopperBill.table() + " before this one was finished.",
                        null));
            }
            bills.add(table.finalBill());
        }
        if (stopperBill != null) {
            bills.add(stopperBill);
        }
    }
}
