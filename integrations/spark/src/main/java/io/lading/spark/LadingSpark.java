package io.lading.spark;

import io.lading.Bill;
import io.lading.internal.load.resume.SkipRule;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Writes a DataFrame as {@code df.write.format("lading").mode("append")} does, and returns the bill. */
public final class LadingSpark {
    private LadingSpark() {}

    /**
     * Runs the load.
     *
     * @param options those of the format, of which {@code mode} says what the rows do
     * @throws LadingException if it fails
     */
    public static Bill write(Dataset<Row> data, Map<String, String> options) {
        return FrameLoad.run(data, WriteOptions.parse(options), SkipRule.IF_ROWS_ARE_PRESENT);
    }
}
