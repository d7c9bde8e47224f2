package io.lading.endtoend.pipelines;

import io.lading.harness.LadingRunner;
import io.lading.harness.LadingRunner.Result;
import io.lading.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A folder in which a test writes pipelines that lead to table {@code t} of its database, and runs them. */
final class PipelineFolder {
    static final String CSV = "<type>CSVInput</type><filename>${PROJECT_HOME}/in.csv</filename>"
            + "<separator>,</separator><enclosure>\"</enclosure><header>Y</header>";
    static final String TEXT = "<type>TextFileInput2</type><file><name>${PROJECT_HOME}/in.csv</name></file>"
            + "<separator>;</separator><enclosure>\"</enclosure><header>Y</header><noempty>Y</noempty>";

    final Map<String, String> environment = new HashMap<>();
    private final TestDatabase database;
    private final LadingRunner lading;

    PipelineFolder(TestDatabase database, Path folder) {
        this.database = database;
        lading = LadingRunner.on(database, folder);
        environment.put("HOME", folder.toString());
        environment.put("LADING_DEBUG", "1");
        file("project-config.json", "{\"metadataBaseFolder\": \"${PROJECT_HOME}/metadata\"}");
        connection("\"username\": \"root\"");
    }

    String file(String name, String content) {
        return lading.file(name, content);
    }

    List<String> rows(String columns) {
        return LadingRunner.rows(database, "SELECT " + columns + " FROM t ORDER BY 1");
    }

    void connection(String members) {
        file("metadata/rdbms/shop.json", """
                {"name": "shop", "rdbms": {"MYSQL": {"accessType": 0, "hostname": "127.0.0.1", "port": "%d",
                  "databaseName": "%s", %s}}}
                """.formatted(database.server().port(), database.name(), members));
    }

    static String field(String name, String type, String more) {
        return "<field><name>" + name + "</name><type>" + type + "</type>" + more + "</field>";
    }

    /** Each mapping is {@code column}, {@code column:FORMAT} or {@code column:FORMAT:field}. */
    static String mappings(String... mappings) {
        StringBuilder xml = new StringBuilder("<fields>");
        for (String mapping : mappings) {
            String[] parts = mapping.split(":");
            xml.append(
                    "<field><stream_name>%s</stream_name><field_format_ok>%s</field_format_ok><field_name>%s</field_name></field>"
                            .formatted(parts[0], parts.length > 1 ? parts[1] : "OK", parts[parts.length > 2 ? 2 : 0]));
        }
        return xml + "</fields>";
    }

    /** Of two elements with one name, the first counts, so the loader's settings overrule the usual ones. */
    Result hop(String input, String fields, String loader, String... options) {
        String pipeline = file("flows/load.hpl", """
                <pipeline>
                  <order><hop><from>read</from><to>load</to><enabled>Y</enabled></hop></order>
                  <transform><name>read</name>%s<fields>%s</fields></transform>
                  <transform><name>load</name><type>MySqlBulkLoader</type>%s
                    <connection>shop</connection><table>t</table><local>Y</local></transform>
                </pipeline>
                """.formatted(input, fields, loader));
        return run(List.of("hop", "-f", pipeline), options);
    }

    /** Each field is {@code name:type}, with {@code ?} after it if it is nullable. */
    static String schema(String... fields) {
        List<String> members = new ArrayList<>();
        for (String field : fields) {
            String[] parts = field.replace("?", "").split(":");
            String type = switch (parts[1]) {
                case "decimal" -> "{'type':'bytes','logicalType':'decimal','precision':20,'scale':2}";
                case "date", "time-millis" -> "{'type':'int','logicalType':'" + parts[1] + "'}";
                case "datetime" -> "{'type':'string','logicalType':'datetime'}";
                default ->
                    parts[1].contains("-") ? "{'type':'long','logicalType':'" + parts[1] + "'}" : "'" + parts[1] + "'";
            };
            members.add("{'name':'" + parts[0] + "','type':" + (field.endsWith("?") ? "[" + type + ",'null']" : type)
                    + "}");
        }
        return ("{'type':'record','name':'r','fields':[" + String.join(",", members) + "]}").replace('\'', '"');
    }

    Result cdap(Map<String, String> source, Map<String, String> sink, String... options) {
        Map<String, String> from =
                new HashMap<>(Map.of("referenceName", "in", "path", lading.folder() + "/in.csv", "format", "csv"));
        from.putAll(source);
        Map<String, String> to = new HashMap<>(Map.of(
                "referenceName", "parcels",
                "host", "127.0.0.1",
                "port", String.valueOf(database.server().port()),
                "database", database.name(),
                "tableName", "t",
                "user", "root"));
        to.putAll(sink);
        String plugin = to.containsKey("plugin") ? to.remove("plugin") : "Mariadb";
        String pipeline = file("pipeline.json", """
                {"name": "p", "config": {"connections": [{"from": "in", "to": "out"}], "stages": [
                  {"name": "in", "plugin": {"name": "File", "type": "batchsource", "properties": %s}},
                  {"name": "out", "plugin": {"name": "%s", "type": "batchsink", "properties": %s}}]}}
                """.formatted(json(from), plugin, json(to)));
        return run(List.of("cdap", pipeline), options);
    }

    private static String json(Map<String, String> members) {
        return members.entrySet().stream()
                .map(member -> '"' + member.getKey() + "\": \""
                        + member.getValue().replace("\\", "\\\\").replace("\"", "\\\"") + '"')
                .collect(Collectors.joining(", ", "{", "}"));
    }

    Result run(List<String> command, String... options) {
        List<String> words = new ArrayList<>(command);
        words.addAll(List.of(options));
        words.add("--json");
        return LadingRunner.run(environment, words);
    }
}
