package io.lading.internal.compat.cdap;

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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CdapTranslatorTest {
    private static final String PIPELINE = """
            {"config": {/*config*/ "engine": "spark", "connections": [{"from": "in", "to": "out"}], "stages": [/*stages*/
              {"name": "in", "plugin": {"name": "File", "type": "batchsource", "properties": {/*source*/
                "path": "${file}", "format": "${format}", "sampleSize": "1000",
                "schema": "{\\"fields\\":[{\\"name\\":\\"id\\",\\"type\\":\\"${type}\\"}]}"}}},
              {"name": "out", "plugin": {"name": "Mariadb", "type": "batchsink", "properties": {/*sink*/
                "database": "depot", "tableName": "${table}"}}}]}}
            """;

    @TempDir
    Path folder;

    private TranslatedJob translate(String place, String json, String... arguments) throws IOException {
        Path pipeline = Files.writeString(folder.resolve("p.json"), PIPELINE.replace("/*" + place + "*/", json + ","));
        List<String> words = new ArrayList<>(List.of(
                pipeline.toString(),
                "--arg",
                "file=" + Files.writeString(folder.resolve("in.csv"), ""),
                "--arg=format=csv",
                "--arg=type=long",
                "--arg=table=t",
                "--arg=logical.start.time=1709294400000"));
        List.of(arguments).forEach(argument -> words.add("--arg=" + argument));
        return new CdapTranslator().translate(words, new UnattendedContext(Map.of("CDAP_SECURE_PW", "hunter;=${x}")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            stages | {"name": "clean", "plugin": {"name": "Wrangler", "type": "transform"}} | "clean" (Wrangler)
            config | "postActions": [{"name": "mail", "plugin": {"name": "Email"}}] | "mail" (Email)
            source | "lengthField": "size"            | lengthField
            source | "skipHeader": "yes"              | true or false
            source | "pathField": "origin"            | pathField
            sink   | "useSSL": "yes"                  | Yes, No or If available
            sink   | "useConnection": "true"          | useConnection
            sink   | "connectionArguments": "a=1;"    | one = in each pair
            sink   | "operationName": "update"        | relationTableKey
            sink   | "relationTableKey": "id"         | relationTableKey
            sink   | "host": "db/other?x="            | one host
            sink   | "user": "${nobody}"              | --arg nobody=VALUE
            sink   | "user": "${open"                 | closing brace
            sink   | "user": "${oauth(a,b)}"          | oauth()
            sink   | "user": "${secure(pw)}"          | only passwords
            sink   | "password": "${${secure(pw)}}"   | only passwords
            sink   | "password": "${secure(other)}"   | CDAP_SECURE_OTHER
            sink   | "user": "${logicalStartTime(yyyy,0d,Mars/Base)}" | Mars/Base
            sink   | "user": "${logicalStartTime(yyyy,1w)}"           | 1d-4h
            """)
    void whatCannotBeHonouredIsRefusedByName(String place, String json, String named) {
        assertThatThrownBy(() -> translate(place, json))
                .isInstanceOf(LadingException.class)
                .hasMessageContaining(named)
                .hasMessageNotContaining("hunter");
    }

    @ParameterizedTest
    @CsvSource({"format=blob, format blob", "format=text, body", "type=array, type array", "table=${table}, 10 levels"})
    void soAreFormatsTypesAndEndlessMacros(String argument, String named) {
        assertThatThrownBy(() -> translate("", "", argument)).hasMessageContaining(named);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ${logicalStartTime(yyyyMMdd-HH,1d-4h,UTC)}  | 20240229-16
            ${logicalStartTime(dd-HH,-90m,Asia/Tokyo)}  | 01-22
            ${logicalStartTime(HH)}                     | 12
            ${logicalStartTime()}                       | 1709294400000
            a}\\${ format }                             | a}\\csv
            """)
    void macrosExpand(String macro, String value) throws IOException {
        assertThat(translate("", "", "table=" + macro).options()).containsEntry("--table", List.of(value));
    }

    @ParameterizedTest
    @CsvSource({
        "Yes, useSSL=false, VERIFY_IDENTITY",
        "Yes, trustServerCertificate=true, REQUIRED",
        "Yes, disableSslHostnameVerification=true, VERIFY_CA",
        "No, useSSL=true, DISABLED"
    })
    void useSslOverrulesTheArguments(String choice, String argument, String mode) throws IOException {
        TranslatedJob load =
                translate("sink", "\"useSSL\": \"" + choice + "\", \"connectionArguments\": \"" + argument + "\"");

        assertThat(load.options()).containsEntry("--ssl-mode", List.of(mode)).doesNotContainKey("--driver-option");
    }

    @Test
    void defaultsApplyAndSettingsWithoutMeaningAreNamedOnce() throws IOException {
        TranslatedJob load = translate("sink", """
                "jdbcPluginName": "mariadb", "dbSchemaName": "sales", "autoReconnect": "true",
                "connectionArguments": "autoReconnect=true; password = ${secure(pw)}"
                """);

        assertThat(load.options()).containsEntry("--to", List.of("mysql://localhost:3306/sales"));
        assertThat(load.secrets()).isEqualTo(Map.of(TranslatedJob.PASSWORD, "hunter;=${x}"));
        assertThat(load.notices())
                .containsExactly("No effect here: engine, jdbcPluginName, autoReconnect, sampleSize.");
    }
}
