<?xml version="1.0" encoding="UTF-8"?>
<!-- The planner extension, for a coordinator's lib folder. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
    <id>planner</id>
    <formats>
        <format>jar</format>
    </formats>
    <includeBaseDirectory>false</includeBaseDirectory>
    <fileSets>
        <fileSet>
            <directory>${project.build.outputDirectory}</directory>
            <outputDirectory/>
            <includes>
                <include>io/serac/planner/**</include>
            </includes>
        </fileSet>
    </fileSets>
</assembly>
