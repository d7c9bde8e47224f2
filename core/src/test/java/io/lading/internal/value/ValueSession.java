package io.lading.internal.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.internal.server.Queries;
import io.lading.internal.server.ServerFlavor;
import io.lading.internal.server.Session;
import io.lading.internal.server.Sql;
import io.lading.internal.server.login.Login;
import io.lading.testkit.TestDatabase;
import java.io.ByteArrayInputStream;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;

/** A load's session, which sends wire values both ways and fails on any warning. */
public final class ValueSession implements Queries, AutoCloseable {
    private final Session session;

    public ValueSession(TestDatabase database) {
        this(database.url());
    }

    public ValueSession(String url) {
        session = Session.open(Login.builder().build(url));
    }

    @Override
    public ServerFlavor flavor() {
        return session.flavor();
    }

    @Override
    public List<List<String>> rows(String sql) {
        return session.rows(sql);
    }

    public List<String> column(String sql) {
        return rows(sql).stream().map(row -> row.get(0)).toList();
    }

    public void execute(String sql) {
        session.execute(sql);
    }

    /** By LOAD DATA. Each row has a wire value for each codec. */
    public void load(String table, List<ColumnCodec> codecs, List<List<byte[]>> rows) {
        WireBuffer stream = new WireBuffer(0);
        for (List<byte[]> row : rows) {
            for (int i = 0; i < row.size(); i++) {
                stream.append(row.get(i));
                stream.append((byte) (i == row.size() - 1 ? '\n' : '\t'));
            }
        }
        StringJoiner targets = new StringJoiner(", ", " (", ")");
        StringJoiner assignments = new StringJoiner(", ", " SET ", "").setEmptyValue("");
        for (ColumnCodec codec : codecs) {
            String name = Sql.quote(codec.column().name());
            String variable = "@" + name;
            boolean direct = codec.storeExpression(variable).equals(variable);
            targets.add(direct ? name : variable);
            if (!direct) {
                assignments.add(name + " = " + codec.storeExpression(variable));
            }
        }
        session.load(
                "LOAD DATA LOCAL INFILE 'rows' INTO TABLE " + table + " CHARACTER SET utf8mb4" + targets + assignments,
                new ByteArrayInputStream(stream.bytes(), 0, stream.length()));
        assertThat(rows("SHOW WARNINGS")).as("LOAD DATA").isEmpty();
    }

    /** By INSERT. */
    void insert(String table, List<ColumnCodec> codecs, List<List<byte[]>> rows) {
        StringJoiner tuples = new StringJoiner(", ");
        for (List<byte[]> row : rows) {
            StringJoiner tuple = new StringJoiner(", ", "(", ")");
            for (int i = 0; i < row.size(); i++) {
                tuple.add(expression(codecs.get(i), row.get(i)));
            }
            tuples.add(tuple.toString());
        }
        List<String> names = codecs.stream().map(codec -> codec.column().name()).toList();
        execute("INSERT INTO " + table + " (" + Sql.quoteAll(names) + ") VALUES " + tuples);
        assertThat(rows("SHOW WARNINGS")).as("INSERT").isEmpty();
    }

    static String expression(ColumnCodec codec, byte[] wire) {
        String text = WireBuffer.text(wire, 0, wire.length);
        return codec.storeExpression(text != null && codec.isNumeric() ? text : Sql.literal(text));
    }

    static String canonical(ColumnCodec codec, byte[] wire) {
        if (WireBuffer.isNull(wire, 0, wire.length)) {
            return null;
        }
        WireBuffer out = new WireBuffer(0);
        codec.canonical(wire, 0, wire.length, out);
        return new String(out.bytes(), 0, out.length(), UTF_8);
    }

    /** For a text that came through the codec's read expression. */
    static String canonicalOfRead(ColumnCodec codec, String read) {
        if (read == null) {
            return null;
        }
        byte[] plain = read.getBytes(UTF_8);
        WireBuffer wire = new WireBuffer(0);
        wire.appendEscaped(plain, 0, plain.length);
        return canonical(codec, Arrays.copyOf(wire.bytes(), wire.length()));
    }

    @Override
    public void close() {
        session.close();
    }
}
