package io.lading.spark;

import io.lading.Bill;
import io.lading.LadingException;
import io.lading.Mode;
import io.lading.Option;
import io.lading.ProgressListener;
import io.lading.RefusedException;
import io.lading.Verification;
import io.lading.internal.cluster.ClusterLoad;
import io.lading.internal.job.AftermathException;
import io.lading.internal.job.Job;
import io.lading.internal.job.WriteSettings;
import io.lading.internal.ledger.Ledger;
import io.lading.internal.load.Loader;
import io.lading.internal.load.resume.SkipRule;
import io.lading.spi.Source;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads one DataFrame. */
final class FrameLoad {
    static final Logger LOG = LoggerFactory.getLogger("io.lading.spark");

    private static final class Logged implements ProgressListener {
        @Override
        public void step(String name, long total) {
            LOG.info("{}", name);
        }

        @Override
        public void say(String sentence) {
            LOG.warn("{}", sentence);
        }
    }

    private FrameLoad() {}

    static void save(Dataset<Row> data, WriteOptions given, SaveMode mode) {
        // Spark does not tell its default from a save mode that was asked for, so the option mode overrules that one.
        boolean wantsNewTable = mode == SaveMode.Ignore
                || (mode == SaveMode.ErrorIfExists && !given.options().has(Option.MODE));
        if (!wantsNewTable) {
            run(data, mode == SaveMode.Overwrite ? given.overwriting() : given, SkipRule.IF_ROWS_ARE_PRESENT);
            return;
        }
        // The load looks again once it has its turn, since another's new table shows only at the end.
        boolean exists = Loader.probe(given.job()).tableExists()
                || run(data, given, SkipRule.IF_TABLE_EXISTS).status() == Bill.Status.ALREADY_LOADED;
        if (exists && mode == SaveMode.ErrorIfExists) {
            throw new RefusedException(
                    "Table " + given.job().table() + " already exists, and the save mode is ErrorIfExists."
                            + " Call mode(\"append\") or mode(\"overwrite\"), or give the option mode.");
        }
    }

    /** Returns whether the account can keep a ledger. */
    static boolean requireLedgerIfRowsCanDouble(Job job, String consequence) {
        boolean keepsLedger = Loader.probe(job).keepsLedger();
        if (!keepsLedger
                && List.of(Mode.APPEND, Mode.IGNORE, Mode.REPLACE)
                        .contains(job.writing().mode())) {
            throw new RefusedException("The account cannot keep a ledger, so " + consequence + ". Grant it SELECT,"
                    + " INSERT, UPDATE, DELETE and CREATE on " + Ledger.TABLE + ", or set the option mode to upsert.");
        }
        return keepsLedger;
    }

    static Bill run(Dataset<Row> data, WriteOptions given, SkipRule skipRule) {
        Job job = given.job();
        WriteSettings writing = job.writing();
        if (skipRule != SkipRule.IF_LOAD_ID_IS_KNOWN && writing.loadId() != null) {
            requireLedgerIfRowsCanDouble(job, "load-id cannot keep a second write from adding the rows again");
        }
        Bill bill;
        try (Frame frame = new Frame(data, writing.mode().removesOtherRows() || writing.verify() || writing.evolve())) {
            bill = Loader.of(job, Source.of(List.of(frame.file())), new Logged())
                    .load(new ClusterLoad(given.options(), frame, skipRule));
        }
        new Papers(
                        data.sparkSession().sparkContext().hadoopConfiguration(),
                        given,
                        skipRule == SkipRule.IF_LOAD_ID_IS_KNOWN)
                .file(bill);
        LadingException failure = bill.failure();
        if (failure != null) {
            throw new AftermathException(failure.kind(), failure.getMessage() + Papers.firstRejects(bill), failure);
        }
        Verification comparison = bill.verification();
        if (comparison != null && !comparison.matches()) {
            throw new RefusedException("The rows are loaded, but table " + bill.table()
                    + " differs from the DataFrame. The bill says where.");
        }
        return bill;
    }
}
