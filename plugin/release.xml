<?xml version="1.0" encoding="UTF-8"?>
<!-- The release archive. Its folders have the names of those in a Trino installation. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
    <id>release</id>
    <formats>
        <format>zip</format>
    </formats>
    <files>
        <file>
            <source>plugin/serac-planner.jar</source>
            <outputDirectory>lib</outputDirectory>
        </file>
        <file>
            <source>etc/release/serac.properties</source>
            <outputDirectory>etc/catalog</outputDirectory>
            <destName>serac.properties.example</destName>
        </file>
    </files>
    <fileSets>
        <fileSet>
            <directory>${project.basedir}</directory>
            <outputDirectory/>
            <includes>
                <include>plugin/serac/**</include>
                <include>docs/**</include>
                <include>CHANGELOG.md</include>
                <include>LICENSE</include>
                <include>README.md</include>
            </includes>
        </fileSet>
        <fileSet>
            <directory>${project.build.directory}/notices</directory>
            <outputDirectory/>
        </fileSet>
    </fileSets>
</assembly>
