package io.lading.spark;

import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.SupportsTruncate;
import org.apache.spark.sql.connector.write.V1Write;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.sources.InsertableRelation;
import org.apache.spark.sql.types.StructType;

/**
 * Takes DataFrames with intervals on Spark 3.5, which hands those only to a V2 table, and only to append or
 * overwrite.
 */
record IntervalTable(StructType fields) implements SupportsWrite {
    private record Builder(Map<String, String> options, SaveMode mode) implements SupportsTruncate, V1Write {
        /** Spark shows this in its plans, and the options may hold a password. */
        @Override
        public String toString() {
            return "Lading";
        }

        @Override
        public WriteBuilder truncate() {
            return new Builder(options, SaveMode.Overwrite);
        }

        @Override
        public Write build() {
            return this;
        }

        @Override
        public InsertableRelation toInsertableRelation() {
            return (data, alwaysFalse) -> LadingSpark.save(data, options, mode);
        }
    }

    static boolean isNeededFor(StructType schema) {
        return Arrays.stream(schema.fields())
                        .anyMatch(field -> field.dataType().typeName().startsWith("interval"))
                && SparkSession.active().version().startsWith("3.");
    }

    @Override
    public String name() {
        return "Lading";
    }

    @Override
    @SuppressWarnings("deprecation") // Spark 3.5 has it abstract.
    public StructType schema() {
        return fields;
    }

    @Override
    public Set<TableCapability> capabilities() {
        return Set.of(
                TableCapability.BATCH_WRITE,
                TableCapability.V1_BATCH_WRITE,
                TableCapability.TRUNCATE,
                TableCapability.ACCEPT_ANY_SCHEMA);
    }

    @Override
    public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
        return new Builder(info.options().asCaseSensitiveMap(), SaveMode.Append);
    }
}
