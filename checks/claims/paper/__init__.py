"""The paper's claims. Every module here is loaded, in the order of the paper's sections."""
