package io.lading.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class DoorTest {
    @Test
    void aLinksNameStandsForTheFirstWords() {
        assertThat(Door.afterLink("/usr/bin/sqoop", List.of("export"))).containsExactly("sqoop", "export");
        assertThat(Door.afterLink("sqoop-export", List.of("-P"))).containsExactly("sqoop", "export", "-P");
        assertThat(Door.afterLink("/opt/sqoop/lading", List.of("load"))).containsExactly("load");
    }
}
