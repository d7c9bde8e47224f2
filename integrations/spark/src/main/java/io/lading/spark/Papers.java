package io.lading.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lading.Bill;
import io.lading.JobReport;
import java.io.IOException;
import java.io.OutputStream;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Puts a load's bill and rejects where the user asked. The load is over by then, so a failure here is only logged. */
record Papers(Configuration hadoop, WriteOptions given, boolean isEpoch) {
    private static final int SHOWN_REJECTS = 3;

    void file(Bill bill) {
        String json = JobReport.of(bill).toJson() + "\n";
        Bill.RejectsFolder rejects = bill.rejects();
        FrameLoad.LOG.info("{}", json.strip());
        if (rejects != null) {
            FrameLoad.LOG.warn(
                    "{} rows were rejected; they are in {} on the driver.",
                    bill.counts().rejected(),
                    rejects.path().toAbsolutePath());
        }
        try {
            if (rejects != null && given.rejectsAddress() != null) {
                Path copy = new Path(
                        given.rejectsAddress(), rejects.path().getFileName().toString());
                system(copy).copyFromLocalFile(new Path(rejects.path().toUri()), copy);
            }
            if (given.bill() != null) {
                Path file = new Path(given.bill());
                if (bill.status() == Bill.Status.ALREADY_LOADED
                        && isEpoch
                        && system(file).exists(file)) {
                    return;
                }
                try (OutputStream out = system(file).create(file)) {
                    out.write(json.getBytes(UTF_8));
                }
            }
        } catch (IOException | IllegalArgumentException e) {
            FrameLoad.LOG.error("The load is over, but its bill or a copy of its rejects could not be written.", e);
        }
    }

    private FileSystem system(Path path) throws IOException {
        return path.getFileSystem(hadoop);
    }

    /** Lines for an exception's message. */
    static String firstRejects(Bill bill) {
        return bill.firstRejects().stream()
                .limit(SHOWN_REJECTS)
                .map(reject ->
                        "Row " + reject.line() + (reject.column() == null ? "" : ", column \"" + reject.column() + "\"")
                                + (reject.value() == null ? "" : ", value \"" + reject.value() + "\"") + ": "
                                + reject.reason() + " " + reject.remedy())
                .map(line -> "\n" + line.replaceAll("[\\p{Cc}\\p{Cf}]", " "))
                .collect(Collectors.joining());
    }
}
