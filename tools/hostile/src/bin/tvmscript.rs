#![no_main]

terrace_hostile::fuzz!(tvmscript);
