package io.lading.internal.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Systems without MariaDB, each no more than a PATH. */
class MariaDbProgramsTest {
    @TempDir
    Path system;

    @ParameterizedTest
    @CsvSource({
        "dnf, sudo dnf install mariadb-server",
        "brew, brew install mariadb",
        "unheard-of, put mariadbd on the PATH."
    })
    void namesTheSystemsInstallCommand(String packageManager, String advice) throws IOException {
        program(packageManager, "exit 0");

        assertThatThrownBy(this::locate).isInstanceOf(SandboxException.class).hasMessageEndingWith(advice);
    }

    @Test
    void aFailedDownloadSaysWhyAndLeavesNothingHalfDone() throws IOException {
        program("apt-get", "echo 'E: no network'; exit 100");

        assertThatThrownBy(this::locate)
                .isInstanceOf(SandboxException.class)
                .hasMessageContainingAll("sudo apt-get install mariadb-server", "E: no network");
        assertThat(system.resolve(".cache/lading")).isDirectoryNotContaining(Files::isDirectory);
    }

    private void locate() throws Exception {
        MariaDbPrograms.locate(Map.of("PATH", system.toString(), "HOME", system.toString()), line -> {}, List.of());
    }

    private void program(String name, String script) throws IOException {
        Path file = Files.writeString(system.resolve(name), "#!/bin/sh\n" + script + "\n");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }
}
