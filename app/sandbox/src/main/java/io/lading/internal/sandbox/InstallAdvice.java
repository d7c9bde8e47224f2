package io.lading.internal.sandbox;

import java.util.List;
import java.util.Map;

/** The command that installs MariaDB, told from the package manager on the PATH. */
final class InstallAdvice {
    private static final List<Map.Entry<String, String>> COMMANDS = List.of(
            Map.entry("apt-get", "sudo apt-get install mariadb-server"),
            Map.entry("dnf", "sudo dnf install mariadb-server"),
            Map.entry("yum", "sudo yum install mariadb-server"),
            Map.entry("zypper", "sudo zypper install mariadb"),
            Map.entry("pacman", "sudo pacman -S mariadb"),
            Map.entry("apk", "sudo apk add mariadb"),
            Map.entry("brew", "brew install mariadb"));

    private InstallAdvice() {}

    static String forSystem(Map<String, String> environment) {
        for (Map.Entry<String, String> command : COMMANDS) {
            if (ExternalCommands.find(command.getKey(), environment).isPresent()) {
                return "Install it with: " + command.getValue();
            }
        }
        return "Install it and put mariadbd on the PATH.";
    }
}
