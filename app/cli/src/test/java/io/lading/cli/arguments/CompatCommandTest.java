package io.lading.cli.arguments;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class CompatCommandTest {
    @Test
    void aLinksNameStandsForTheFirstWords() {
        assertThat(CompatCommand.afterLink("/usr/bin/sqoop", List.of("export"))).containsExactly("sqoop", "export");
        assertThat(CompatCommand.afterLink("sqoop-export", List.of("-P"))).containsExactly("sqoop", "export", "-P");
        assertThat(CompatCommand.afterLink("/opt/sqoop/lading", List.of("load")))
                .containsExactly("load");
    }
}
