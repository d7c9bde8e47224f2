package io.lading.internal.spread;

import static java.util.Objects.requireNonNull;

import io.lading.RefusedException;
import io.lading.internal.input.Batches;
import io.lading.internal.input.InputFile;
import io.lading.internal.input.RowBatch;
import io.lading.internal.job.ValueSettings;
import io.lading.internal.options.Options;
import io.lading.internal.row.Encoding;
import io.lading.internal.row.Input;
import io.lading.internal.row.Surveyor;
import io.lading.internal.server.Queries;
import io.lading.internal.value.ColumnSurvey;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A load's use of a cluster. One thread uses it. */
public final class Spread {
    /** What the cluster's own rules add to the job's. */
    public enum Terms {
        NONE,
        /** Nothing is loaded into a table that exists once the load has its turn. */
        NEW_TABLE_ONLY,
        /** A load id that the ledger knows is not loaded again, whatever has become of its rows. */
        ONCE_FOR_GOOD
    }

    private final Terms terms;
    private final Orders orders;
    private final Origin origin;
    private @Nullable Opening opening;

    private record Surveys(Map<String, ColumnSurvey> byColumn) implements Serializable {}

    /** Takes the options that the job was made from. */
    public Spread(Options options, Origin origin, Terms terms) {
        this.terms = terms;
        orders = Orders.of(options);
        this.origin = origin;
    }

    public Terms terms() {
        return terms;
    }

    /** A sentence if the cluster cannot read these files. */
    public @Nullable String reach(List<InputFile> files) {
        return origin.reach(files);
    }

    /** How the sources of the next inputs were opened. */
    public void opensWith(Opening latest) {
        opening = latest;
    }

    /** What every cell looks like, by column. */
    public Map<String, ColumnSurvey> survey(Input input, ValueSettings values) {
        Orders given = orders;
        Feeding feeding = Feeding.of(input);
        Surveyor all = new Surveyor(input, values);
        read(
                        input,
                        (share, file, rows) ->
                                Flow.of(List.of(Reply.guard(() -> survey(feeding.input(file, rows.get(), 1), given)))))
                .fetchAll()
                .forEach(reply -> all.absorb(Reply.open(reply, Surveys.class).byColumn()));
        return all.surveys();
    }

    private static byte[] survey(Input share, Orders orders) {
        Surveyor surveyor = new Surveyor(share, orders.job().values());
        try (Batches batches = new Batches(share.sources().get(0), Packer.BATCH_BYTES)) {
            for (RowBatch batch = batches.next(); batch != null; batch = batches.next()) {
                surveyor.add(share, 0, batch);
            }
        }
        return Reply.of(new Surveys(surveyor.surveys()));
    }

    /** Has every row checked and encoded, and kept where it is. */
    public Manifest check(Encoding encoding, Map<String, ColumnSurvey> surveys, Queries server) {
        Recipe recipe = Recipe.of(orders, encoding, surveys, server);
        Parcels kept = read(encoding.input(), (share, file, rows) -> new Packer(share, file, recipe, rows))
                .keep();
        try {
            List<Summary> summaries = kept.map((share, parcels) -> () -> nextReply(parcels)).fetchAll().stream()
                    .map(reply -> Reply.open(reply, Summary.class))
                    .toList();
            Manifest manifest = new Manifest(recipe, kept, summaries, origin.numbersEachShare());
            for (Summary summary : summaries) {
                InputFile file = encoding.input().sources().get(summary.file).file();
                manifest.tally().passedOver(file.name(), Objects.requireNonNullElse(origin.notes(file), summary.notes));
            }
            return manifest;
        } catch (RuntimeException e) {
            kept.release();
            throw e;
        }
    }

    private static byte @Nullable [] nextReply(Flow parcels) {
        byte[] parcel = parcels.next();
        while (parcel != null && !Parcel.holdsObject(parcel)) {
            parcel = parcels.next();
        }
        return parcel;
    }

    private Parcels read(Input input, Origin.Reader reader) {
        Parcels parcels = origin.read(input.files(), requireNonNull(opening), reader);
        if (parcels.shares() > Parcel.MOST_SHARES / 2) {
            throw new RefusedException("The input has " + parcels.shares() + " partitions, and Lading's limit is "
                    + Parcel.MOST_SHARES / 2 + ".");
        }
        return parcels;
    }
}
