package io.lading.internal.formats;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** Writes the benchmark's orders as Parquet, with Snappy and the library's defaults. Takes the CSV's path and the new one. */
public final class OrdersToParquet {
    private static final MessageType SCHEMA = MessageTypeParser.parseMessageType("""
            message orders {
              optional int64 order_id;
              optional int32 customer_id;
              optional binary email (STRING);
              optional binary status (STRING);
              optional binary city (STRING);
              optional int32 quantity;
              optional int64 amount (DECIMAL(10,2));
              optional int64 ordered_at (TIMESTAMP(MICROS,false));
              optional binary note (STRING);
            }""");

    private OrdersToParquet() {}

    public static void main(String[] paths) throws IOException {
        try (CsvReader<NamedCsvRecord> csv = CsvReader.builder().ofNamedCsvRecord(Path.of(paths[0]));
                ParquetWriter<Group> parquet = ExampleParquetWriter.builder(new LocalOutputFile(Path.of(paths[1])))
                        .withType(SCHEMA)
                        .withCompressionCodec(CompressionCodecName.SNAPPY)
                        .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
                        .build()) {
            for (NamedCsvRecord order : csv) {
                parquet.write(convert(order));
            }
        }
    }

    private static Group convert(NamedCsvRecord order) {
        LocalDateTime orderedAt =
                LocalDateTime.parse(order.getField("ordered_at").replace(' ', 'T'));
        Group row = new SimpleGroup(SCHEMA)
                .append("order_id", Long.parseLong(order.getField("order_id")))
                .append("customer_id", Integer.parseInt(order.getField("customer_id")))
                .append("email", order.getField("email"))
                .append("status", order.getField("status"))
                .append("city", order.getField("city"))
                .append("quantity", Integer.parseInt(order.getField("quantity")))
                .append(
                        "amount",
                        new BigDecimal(order.getField("amount"))
                                .movePointRight(2)
                                .longValueExact())
                .append("ordered_at", orderedAt.toEpochSecond(ZoneOffset.UTC) * 1_000_000);
        String note = order.getField("note");
        return note.isEmpty() || note.equals("\\N") ? row : row.append("note", note);
    }
}
