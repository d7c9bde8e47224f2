package io.lading.internal.server.login;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.lading.LadingException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionFileTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            password=plain                | plain
            password = two words # remark | two words
            password="a#b" # remark       | a#b
            password='it"s=so'            | it"s=so
            password="a\\"#\\sb\\\\c\\d"  | a"# b\\c\\d
            loose_password=x              | x
            """)
    void readsAValueAsTheClientDoes(String line, String password) throws IOException {
        assertThat(read("\uFEFF[client]\r\n" + line + "\r\n").get(LoginSetting.PASSWORD))
                .isEqualTo(password);
    }

    @Test
    void readsOnlyClientGroupsAndTheLastValueWins() throws IOException {
        Files.writeString(folder.resolve("more.cnf"), "[mysql]\nuser=included\n[mysqld]\nport=1\n");
        Files.writeString(Files.createDirectory(folder.resolve("d")).resolve("a.cnf"), "[lading]\nhost=h\n");

        LoginSettings settings =
                read("[client]\nuser=first\n!include more.cnf\nport=2\n!includedir d\n[mysqldump]\nuser=dump\n");

        assertThat(settings.get(LoginSetting.USER)).isEqualTo("included");
        assertThat(settings.get(LoginSetting.PORT)).isEqualTo("2");
        assertThat(settings.get(LoginSetting.HOST)).isEqualTo("h");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            password=hunter2       | line 1
            !include my.cnf        | circle
            !include absent.cnf    | no such file
            [client];ssl-crl=x.pem | ssl-crl
            """)
    void aFaultIsNamed(String lines, String hint) {
        assertThatExceptionOfType(LadingException.class)
                .isThrownBy(() -> read(lines.replace(';', '\n')))
                .withMessageContaining(hint)
                .withMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                        | ''                          | true  | [DISABLED, REQUIRED]
            ''                                        | ''                          | false | [VERIFY_IDENTITY]
            useSSL=true                               | ''                          | false | [VERIFY_IDENTITY]
            useSSL=true                               | ''                          | true  | [REQUIRED]
            useSSL=false&verifyServerCertificate=false | ''                         | false | [DISABLED]
            useSSL=true&verifyServerCertificate=false | ''                          | false | [REQUIRED]
            requireSSL=true&useSSL=false              | ''                          | false | [VERIFY_IDENTITY]
            useSSL=false&sslMode=VERIFY_CA            | ''                          | true  | [VERIFY_CA]
            sslMode=PREFERRED                         | ''                          | false | [PREFERRED, DISABLED]
            verifyServerCertificate=false             | ''                          | false | [REQUIRED]
            verifyServerCertificate=false             | ''                          | true  | [PREFERRED, DISABLED]
            ''                                        | skip-ssl-verify-server-cert | false | [REQUIRED]
            sslMode=REQUIRED&serverSslCert=ca.pem     | ''                          | false | [VERIFY_CA]
            serverSslCert=ca.pem                      | ssl-mode=DISABLED           | false | [VERIFY_IDENTITY]
            serverSslCert=ca.pem                      | skip-ssl-verify-server-cert | false | [VERIFY_CA]
            sslMode=DISABLED                          | ssl-ca=ca.pem               | false | [DISABLED]
            ''                                        | ssl-ca=ca.pem               | true  | [VERIFY_CA]
            ''                                        | ssl-verify-server-cert      | true  | [VERIFY_IDENTITY]
            ''                                        | skip-ssl                    | false | [DISABLED]
            """)
    void tlsIsNeverWeakerThanTheStrongerSourceAsks(String query, String line, boolean onThisMachine, String modes)
            throws IOException {
        MergedLoginSettings sources =
                new MergedLoginSettings(ServerUrl.parse("mysql://h/shop?" + query).settings, read("[client]\n" + line));

        assertThat(sources.sslModes(onThisMachine)).hasToString(modes);
    }

    private LoginSettings read(String text) throws IOException {
        return OptionFile.read(Files.writeString(folder.resolve("my.cnf"), text));
    }
}
