package io.lading.internal.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lading.testkit.TestDatabase;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.ss.usermodel.Sheet;
import org.apache.poi.xssf.usermodel.XSSFWorkbook;

/** Writes typed files with each format's own library, and reads tables back in one spelling for both servers. */
public final class TypedFiles {
    static final List<String> FORMATS = List.of("parquet", "avro", "orc", "xlsx");

    /** A row of the table that every format can hold. */
    public record Item(long id, String name) {}

    private TypedFiles() {}

    static List<Item> items(int first, int last, String name) {
        List<Item> items = new ArrayList<>();
        for (int id = first; id <= last; id++) {
            items.add(new Item(id, name + id % 97));
        }
        return items;
    }

    static List<String> shown(List<Item> items) {
        return items.stream().map(item -> item.id + "|" + item.name).toList();
    }

    /** In the format that the extension names, with no compression. */
    static String write(Path file, List<Item> items) throws IOException {
        return switch (file.toString().replaceAll(".*\\.", "")) {
            case "parquet" -> parquet(file, items, builder -> builder);
            case "avro" -> avro(file, items, CodecFactory.nullCodec());
            case "orc" -> orc(file, items, CompressionKind.NONE);
            default ->
                workbook(file, book -> {
                    Sheet sheet = book.createSheet();
                    row(sheet, 1, "id", "name");
                    items.forEach(item -> row(sheet, sheet.getLastRowNum() + 2, item.id, item.name));
                });
        };
    }

    static String parquet(Path file, List<Item> items, UnaryOperator<ExampleParquetWriter.Builder> options)
            throws IOException {
        return parquet(
                file,
                "required int64 id; optional binary name (STRING);",
                builder -> options.apply(builder.withPageRowCountLimit(100).withRowGroupRowCountLimit(700)),
                items.stream()
                        .<Consumer<Group>>map(
                                item -> row -> row.append("id", item.id).append("name", item.name))
                        .toList());
    }

    public static String parquet(
            Path file, String fields, UnaryOperator<ExampleParquetWriter.Builder> options, List<Consumer<Group>> rows)
            throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("message m {" + fields + "}");
        try (ParquetWriter<Group> writer = options.apply(
                        ExampleParquetWriter.builder(new LocalOutputFile(file)).withType(schema))
                .build()) {
            for (Consumer<Group> filling : rows) {
                Group row = new SimpleGroup(schema);
                filling.accept(row);
                writer.write(row);
            }
        }
        return file.toString();
    }

    public static String avro(Path file, List<Item> items, CodecFactory codec) throws IOException {
        return avro(
                file,
                avroSchema("{'name':'id','type':'long'},{'name':'name','type':'string'}"),
                codec,
                items.stream().map(item -> new Object[] {item.id, item.name}).toList());
    }

    /** @param fields JSON with single quotes */
    public static Schema avroSchema(String fields) {
        return new Schema.Parser().parse(("{'type':'record','name':'r','fields':[" + fields + "]}").replace('\'', '"'));
    }

    public static GenericRecord avroRecord(Schema schema, Object... values) {
        GenericRecord record = new GenericData.Record(schema);
        for (int i = 0; i < values.length; i++) {
            record.put(i, values[i]);
        }
        return record;
    }

    public static String avro(Path file, Schema schema, CodecFactory codec, List<Object[]> rows) throws IOException {
        try (DataFileWriter<GenericRecord> writer = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
            writer.setCodec(codec).setSyncInterval(2000).create(schema, file.toFile());
            for (Object[] row : rows) {
                writer.append(avroRecord(schema, row));
            }
        }
        return file.toString();
    }

    static String orc(Path file, List<Item> items, CompressionKind codec) throws IOException {
        return orc(file, "id:bigint,name:string", options -> options.compress(codec), items.size(), batch -> {
            for (int i = 0; i < items.size(); i++) {
                ((LongColumnVector) batch.cols[0]).vector[i] = items.get(i).id;
                ((BytesColumnVector) batch.cols[1]).setVal(i, items.get(i).name.getBytes(UTF_8));
            }
        });
    }

    static String orc(
            Path file,
            String fields,
            UnaryOperator<OrcFile.WriterOptions> options,
            int rows,
            Consumer<VectorizedRowBatch> filling)
            throws IOException {
        TypeDescription schema = TypeDescription.fromString("struct<" + fields + ">");
        Configuration configuration = new Configuration(false);
        try (RawLocalFileSystem disk = new RawLocalFileSystem()) {
            disk.setConf(configuration);
            try (Writer writer = OrcFile.createWriter(
                    new org.apache.hadoop.fs.Path(file.toUri()),
                    options.apply(OrcFile.writerOptions(configuration)
                            .setSchema(schema)
                            .fileSystem(disk)))) {
                VectorizedRowBatch batch = schema.createRowBatch(Math.max(16, rows));
                batch.reset();
                filling.accept(batch);
                batch.size = rows;
                writer.addRowBatch(batch);
            }
        }
        return file.toString();
    }

    static String workbook(Path file, Consumer<XSSFWorkbook> filling) throws IOException {
        try (XSSFWorkbook book = new XSSFWorkbook();
                OutputStream out = Files.newOutputStream(file)) {
            filling.accept(book);
            book.write(out);
        }
        return file.toString();
    }

    /** @param number from 1 */
    static Row row(Sheet sheet, int number, Object... values) {
        Row row = sheet.createRow(number - 1);
        for (int i = 0; i < values.length; i++) {
            if (values[i] instanceof Number value) {
                row.createCell(i).setCellValue(value.doubleValue());
            } else if (values[i] instanceof Boolean value) {
                row.createCell(i).setCellValue(value);
            } else if (values[i] instanceof String value) {
                row.createCell(i).setCellValue(value);
            }
        }
        return row;
    }

    /** Each column but {@code id} as a line: its name, its type, and its values in the order of {@code id}. */
    public static List<String> columns(TestDatabase database, String table) {
        List<String> lines = new ArrayList<>();
        List<String> reads = new ArrayList<>();
        for (List<String> column : database.rows("SHOW COLUMNS FROM " + table + " WHERE Field <> 'id'")) {
            String type =
                    column.get(1).replaceAll("int\\((?!1\\))\\d+\\)", "int").replace("longtext", "json");
            String name = "`" + column.get(0) + "`";
            lines.add(column.get(0) + " " + type + ":");
            if (type.equals("json")) {
                reads.add("REPLACE(REPLACE(CAST(" + name + " AS CHAR), ': ', ':'), ', ', ',')");
            } else {
                reads.add(type.contains("binary") ? "HEX(" + name + ")" : "CAST(" + name + " AS CHAR)");
            }
        }
        for (List<String> row :
                database.rows("SELECT " + String.join(",", reads) + " FROM " + table + " ORDER BY id")) {
            for (int i = 0; i < row.size(); i++) {
                lines.set(i, lines.get(i) + (lines.get(i).endsWith(":") ? " " : " | ") + row.get(i));
            }
        }
        return lines;
    }
}
