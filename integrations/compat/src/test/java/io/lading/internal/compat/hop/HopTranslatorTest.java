package io.lading.internal.compat.hop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lading.LadingException;
import io.lading.internal.compat.TranslatedJob;
import io.lading.internal.compat.UnattendedContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HopTranslatorTest {
    private static final String PIPELINE = """
            <pipeline>
              <info><parameters><parameter><name>T</name><default_value>usual</default_value></parameter></parameters></info>
              <order><hop><from>read</from><to>load</to><enabled>Y</enabled></hop></order>
              <transform><name>read</name><type>TextFileInput2</type><!--input--><separator>$[01]</separator>
                <files><file><name>${PROJECT_HOME}/in.csv</name></file></files>
                <fields><field><!--field--><name>a</name><type>Date</type></field></fields></transform>
              <transform><name>load</name><type>MySqlBulkLoader</type><!--loader--><connection>shop</connection>
                <table>${T}</table><local>Y</local><fields><field><stream_name>a</stream_name></field></fields></transform>
              <!--root-->
            </pipeline>
            """;

    @TempDir
    Path folder;

    @BeforeEach
    void makeProject() throws IOException {
        write("shop/in.csv", "");
        write("shop/project-config.json", "{}");
        write("shop/p.hpl", PIPELINE);
        connection("'hostname': 'db', 'databaseName': 'shop'");
    }

    private void write(String name, String content) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), name.endsWith(".json") ? content.replace('\'', '"') : content);
    }

    private void connection(String members) throws IOException {
        write("shop/metadata/rdbms/shop.json", "{'rdbms': {'MARIADB': {" + members + "}}}");
    }

    private void insert(String place, String xml) throws IOException {
        write("shop/p.hpl", PIPELINE.replace("<!--" + place + "-->", xml));
    }

    private TranslatedJob translate(String... options) {
        List<String> words = new ArrayList<>(List.of("--file=" + folder.resolve("shop/p.hpl")));
        words.addAll(List.of(options));
        return new HopTranslator()
                .translate(words, new UnattendedContext(Map.of("HOP_CONFIG_FOLDER", folder + "/config")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            root   | <transform><name>pick</name><type>FilterRows</type></transform> | "pick" (FilterRows)
            root   | <transform><name>more</name><type>CSVInput</type></transform>   | one input step
            input  | <filters><filter><filter_string>eA==</filter_string></filter></filters> | <filter>
            input  | <limit>10</limit>                      | <limit>
            input  | <file_type>Fixed</file_type>           | Fixed
            input  | <line_wrapped>Y</line_wrapped>         | <line_wrapped>
            input  | <error_ignored>Y</error_ignored>       | --max-rejects
            input  | <accept_filenames>Y</accept_filenames> | <accept_filenames>
            input  | <copies>2</copies>                     | copies
            input  | <enclosure>~~</enclosure>              | <enclosure>
            input  | <header>perhaps</header>               | Y or N
            field  | <repeat>Y</repeat>                     | <repeat>
            field  | <format>dd/MM/yy</format>              | century
            field  | <format>dd/MM/yyyy HH z</format>       | reading of z
            field  | <type>Number</type><group>_</group>    | grouping mark
            field  | <name>b</name>                         | field "a"
            loader | <table>#{vault:path:key}</table>       | resolver
            loader | <connection>other</connection>         | "other"
            loader | <local>N</local>                       | <fifo_file_name>
            """)
    void whatWouldChangeRowsIsRefusedByName(String place, String xml, String named) throws IOException {
        insert(place, xml);

        assertThatThrownBy(this::translate).isInstanceOf(LadingException.class).hasMessageContaining(named);
    }

    @Test
    void noEntityIsReadAndNoBrokenPasswordIsQuoted() throws IOException {
        write("secret", "hunter2");
        write(
                "shop/p.hpl",
                "<!DOCTYPE p [<!ENTITY e SYSTEM '" + folder.resolve("secret").toUri() + "'>]>"
                        + PIPELINE.replace("${T}", "&e;"));
        assertThatThrownBy(this::translate).hasMessageContaining("DOCTYPE");

        insert("root", "<password>a&hunter2</password>");
        assertThatThrownBy(this::translate).hasMessageContaining("line 9").hasMessageNotContaining("hunter");

        insert("root", "");
        connection("'password': hunter2");
        assertThatThrownBy(this::translate).hasMessageContaining("line 1").hasMessageNotContaining("hunter");
    }

    @Test
    void laterSourcesOfVariablesWin() throws IOException {
        assertThat(translate().options()).containsEntry("--table", List.of("usual"));
        write("config/hop-config.json", """
                {'variables': [{'name': 'B', 'value': 'config'}, {'name': 'C', 'value': 'config'}], 'projectsConfig': {
                  'projectConfigurations': [{'projectName': 'shop', 'projectHome': 'shop'}, {'projectName': 'base', 'projectHome': 'base'}],
                  'lifecycleEnvironments': [{'name': 'live', 'projectName': 'shop', 'configurationFiles': ['${PROJECT_HOME}/live.json']}]}}
                """);
        write(
                "base/project-config.json",
                "{'config': {'variables': [{'name': 'C', 'value': 'parent'}, {'name': 'D', 'value': 'parent'}]}}");
        write("shop/live.json", "{'variables': [{'name': 'D', 'value': 'live'}, {'name': 'E', 'value': 'live'}]}");
        write("shop/project-config.json", """
                {'parentProjectName': 'base', 'config': {'variables': [{'name': 'E', 'value': 'project'}, {'name': 'F', 'value': 'project'},
                  {'name': 'T', 'value': '${A} %%B%% ${C} ${D} ${E} ${F}'}]}}
                """);

        assertThat(translate("-e", "live", "-s", "A=system,B=system", "-p", "G=1,F=\"x,y=z\"")
                        .options())
                .containsEntry("--table", List.of("system config parent live project x,y=z"));
        assertThatThrownBy(() -> translate("-p", "T=${U},U=${T}${T}")).hasMessageContaining("without end");
        assertThatThrownBy(() -> translate("-e", "test")).hasMessageContaining("no environment test");
    }

    @ParameterizedTest
    @CsvSource({
        "Encrypted 2be98afc86acb9d85af54fc3dec9db8c9, load-2-Rows",
        "Encrypted -2be98afc86aa7f2e4cb79ce2ce879f3ed, été",
        "a%%b%%c, a%%b%%c",
        "'Encrypted ',"
    })
    void passwordsAreDecodedAndKeptApart(String stored, String plain) throws IOException {
        connection("'databaseName': 'shop', 'password': '${PASSWORD}'");

        TranslatedJob load = translate("-p", "PASSWORD=" + stored);

        assertThat(load.secrets().get(TranslatedJob.PASSWORD)).isEqualTo(plain);
        assertThat(load.toString()).doesNotContain("password", "Encrypted");
    }

    @Test
    void theConnectionsAttributesApply() throws IOException {
        connection("""
                'hostname': '::1', 'port': '3307', 'databaseName': 'shop', 'attributes': {'PREFERRED_SCHEMA_NAME': 'sales',
                'FORCE_IDENTIFIERS_TO_UPPERCASE': 'Y', 'SQL_CONNECT': 'SET @`a;b` = 1; -- why;\\nSET @c = 2;',
                'EXTRA_OPTION_MARIADB.connectTimeout': '9', 'EXTRA_OPTION_MYSQL.other': '1'}
                """);
        assertThat(translate().options())
                .containsEntry("--to", List.of("mysql://[::1]:3307/SALES"))
                .containsEntry("--table", List.of("USUAL"))
                .containsEntry("--delimiter", List.of("\\u0001"))
                .containsEntry("--init-sql", List.of("SET @`a;b` = 1", "SET @c = 2"))
                .containsEntry("--driver-option", List.of("connectTimeout=9", "verifyServerCertificate=false"));

        connection("'hostname': 'unused', 'manualUrl': 'jdbc:mariadb://db/shop?password=hunter2'");
        insert("loader", "<schema>sales</schema>");
        assertThat(translate().options()).containsEntry("--to", List.of("jdbc:mariadb://db/sales"));
        assertThat(translate().secrets()).containsEntry(TranslatedJob.PASSWORD, "hunter2");

        connection("'sshTunnelEnabled': true");
        assertThatThrownBy(this::translate).hasMessageContaining("SSH tunnel");
    }

    @ParameterizedTest
    @CsvSource({"500, 500", "10k, 10000", "1.5M, 1500000", "'1,000,000', 1000000", "0,", "-5,", "many,"})
    void bulkSizeBoundsAChunk(String size, String rows) throws IOException {
        insert("loader", "<bulk_size>" + size + "</bulk_size>");

        assertThat(translate().options().get("--chunk-rows")).isEqualTo(rows == null ? null : List.of(rows));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            dd.MM.yyyy HH:mm           | d.M.yyyy H:m
            yyyyMMddHHmmss             | yyyyMMddHHmmss
            EEE, dd MMM yyyy hh:mm aa  | EEE, d MMM yyyy h:m a
            yyyy-MM-dd'T'HH:mm:ss.SSSZ | yyyy-M-d'T'H:m:s.SSSXX
            [yyyy-dd-MM]               | '['yyyy-d-M']'
            yyyy-MM-dd HH:mm:ss        | ""
            """)
    void dateMasksBecomePatterns(String mask, String pattern) {
        assertThat(DateMask.toPattern(mask)).isEqualTo(pattern);
    }
}
