package io.lading.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lading.Bill;
import io.lading.JobReport;
import io.lading.LadingException;
import io.lading.Message;
import io.lading.RefusedException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/**
 * Logs a load's bill, puts it and a copy of the rejects where the user asked, and throws if the load failed.
 *
 * @param billFile where the bill goes as JSON
 * @param rejectsAddress where a copy of the rejects folder goes
 */
record BillReporter(
        Configuration hadoop,
        @Nullable String billFile,
        @Nullable String rejectsAddress,
        boolean isEpoch) {
    private static final int SHOWN_REJECTS = 3;

    static BillReporter of(Dataset<Row> data, WriteOptions options) {
        return new BillReporter(hadoop(data), options.bill(), options.rejectsAddress(), false);
    }

    /** For a stream, whose option {@code bill} names a folder. */
    static BillReporter ofEpoch(Dataset<Row> data, WriteOptions options, String name) {
        String file = options.bill() == null ? null : options.bill() + "/" + name + ".json";
        return new BillReporter(hadoop(data), file, options.rejectsAddress(), true);
    }

    private static Configuration hadoop(Dataset<Row> data) {
        return data.sparkSession().sparkContext().hadoopConfiguration();
    }

    /** Returns the bill of a load that did all that was asked. */
    Bill report(Bill bill) {
        String json = JobReport.of(bill).toJson();
        SparkMessages.LOG.info("{}", json);
        try {
            copyRejects(bill);
            writeBill(bill, json);
        } catch (IOException | IllegalArgumentException e) {
            // The rows are in or out by now, and an exception would suggest otherwise.
            SparkMessages.LOG.error("The load is over, but its bill or a copy of its rejects could not be written.", e);
        }
        LadingException failure = bill.failure();
        if (failure != null) {
            throw new LadingException(
                    failure.kind(), SparkMessages.render(failure.message()) + firstRejects(bill), failure);
        }
        if (bill.differs()) {
            throw new RefusedException("The rows are loaded, but table " + bill.table()
                    + " differs from the DataFrame. The bill says where.");
        }
        return bill;
    }

    private void copyRejects(Bill bill) throws IOException {
        Bill.RejectsFolder rejects = bill.rejects();
        if (rejects == null) {
            return;
        }
        SparkMessages.LOG.warn(
                "{} rows were rejected; they are in {} on the driver.",
                bill.counts().rejected(),
                rejects.path().toAbsolutePath());
        if (rejectsAddress != null) {
            Path copy = new Path(rejectsAddress, rejects.path().getFileName().toString());
            copy.getFileSystem(hadoop).copyFromLocalFile(new Path(rejects.path().toUri()), copy);
        }
    }

    private void writeBill(Bill bill, String json) throws IOException {
        if (billFile == null) {
            return;
        }
        Path file = new Path(billFile);
        FileSystem system = file.getFileSystem(hadoop);
        // A replayed epoch keeps the bill of the load that wrote its rows.
        if (!(isEpoch && bill.status() == Bill.Status.ALREADY_LOADED && system.exists(file))) {
            try (OutputStream out = system.create(file)) {
                out.write((json + "\n").getBytes(UTF_8));
            }
        }
    }

    private static String firstRejects(Bill bill) {
        return bill.firstRejects().stream()
                .limit(SHOWN_REJECTS)
                .map(reject -> Message.of(
                        "Row " + reject.line(),
                        reject.column() == null ? "" : ", column \"" + reject.column() + "\"",
                        reject.value() == null ? "" : ", value \"" + reject.value() + "\"",
                        ": ",
                        reject.reason(),
                        " ",
                        reject.remedy()))
                .map(line -> "\n" + SparkMessages.render(line).replaceAll("[\\p{Cc}\\p{Cf}]", " "))
                .collect(Collectors.joining());
    }
}
