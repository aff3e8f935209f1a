"""Users' mutations and processes: compiled where possible, and then sampled or enumerated."""
